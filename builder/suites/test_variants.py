"""What the devel and jupyter variants add, and an nvcc that an image keeps."""

import json
import re
from collections.abc import Callable
from typing import Any

import pytest
from testinfra.host import Host

from builder.catalog.labels import ImageLabels
from builder.suites.inspection import Inspection
from builder.suites.package import PackageUnderTest
from builder.suites.plugin import Note
from builder.suites.probing import ProbeDied, Prober
from builder.suites.verdicts import Failure
from builder.support.locations import PROBES
from builder.support.versions import series


def is_variant(name: str) -> Callable[[PackageUnderTest | Inspection], bool]:
    return lambda subject: subject.pins.get("variant") == name


def has_nvcc(subject: PackageUnderTest | Inspection) -> bool:
    return is_variant("devel")(subject) or bool(subject.pins.get("nvcc"))


@pytest.mark.check("nvcc", "loads", when=has_nvcc)
def test_nvcc_builds_a_program_against_the_headers(host: Host, package: PackageUnderTest, note: Note) -> None:
    # A framework that links cuDNN in has no headers of it.
    note(_build_a_program(host, package.prober, package.pins, with_cudnn=not package.needs.own_cuda))


@pytest.mark.check("nvcc", "loads", when=has_nvcc)
def test_nvcc_builds_a_program_with_no_framework(
    host: Host, inspection: Inspection, cuda_image: object, note: Note
) -> None:
    note(_build_a_program(host, inspection.prober, inspection.pins, with_cudnn=bool(inspection.pins.get("cudnn"))))


@pytest.mark.check("jupyter", "loads", when=is_variant("jupyter"))
def test_notebook_cell_imports_the_framework(host: Host, package: PackageUnderTest, note: Note) -> None:
    module = package.framework.module
    source = f"import {module}\nprint('has', {module}.__version__)"
    jupyterlab = _run_a_cell(host, source, f"has {package.installed.public_version}", f"import {module}")
    note(f"JupyterLab {jupyterlab}; a cell imports {module}, not as root")


@pytest.mark.check("jupyter", "loads", when=is_variant("jupyter"))
def test_notebook_cell_loads_cuda(host: Host, inspection: Inspection, cuda_image: object, note: Note) -> None:
    runtime = inspection.labelled.named("libcudart")
    source = f"import ctypes\nprint('has', ctypes.CDLL('{runtime}')._name)"
    jupyterlab = _run_a_cell(host, source, f"has {runtime}", f"load {runtime}")
    note(f"JupyterLab {jupyterlab}; a cell loads {runtime}, not as root")


def _build_a_program(host: Host, prober: Prober, pins: ImageLabels, with_cudnn: bool) -> str:
    """Return what was proved, or fail."""
    home = prober.variable("CUDA_HOME")
    nvcc = f"{home}/bin/nvcc"
    said = re.search(r"release (\d+\.\d+)", host.run("%s --version", nvcc).stdout)
    if not said:
        raise Failure("cuda-home-missing", f"CUDA_HOME is {home!r}, which has no nvcc that runs")
    version = said[1]
    cuda = str(pins.get("nvcc") or pins.get("cuda"))
    if version != series(cuda):
        raise Failure("toolkit-version-mismatch", f"nvcc is of CUDA {version}, but the image has {cuda}")

    options = "-arch=sm_75 -DWITH_CUDNN" if with_cudnn and not pins.get("nvcc") else "-arch=sm_75"
    command = f'cd "$(mktemp -d)" && printf %%s %s >k.cu && %s {options} k.cu -o k'
    result = host.run(command, (PROBES / "kernel.cu").read_text(), nvcc)
    if result.failed:
        raise ProbeDied("nvcc cannot build a program", result.stdout + result.stderr)
    gcc = host.run("gcc -dumpfullversion").stdout.strip()
    return f"{version} compiles and links a kernel with gcc {gcc}"


def _run_a_cell(host: Host, source: str, expected: str, purpose: str) -> str:
    """Return JupyterLab's version, or fail if the cell does not print what is expected."""
    if host.run("id -u").stdout.strip() == "0":
        raise Failure("pin-mismatch", "JupyterLab would run as root")
    notebook = _notebook_of_one_cell(source)
    result = host.run("printf %%s %s | jupyter nbconvert --stdin --stdout --execute --to notebook", notebook)
    if expected not in result.stdout:
        raise ProbeDied(f"a notebook cannot {purpose}", result.stderr)
    return str(host.run("jupyter lab --version").stdout.strip())


def _notebook_of_one_cell(source: str) -> str:
    cell: dict[str, Any] = {
        "cell_type": "code",
        "source": source,
        "metadata": {},
        "outputs": [],
        "execution_count": None,
    }
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
