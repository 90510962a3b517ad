"""What the devel and jupyter variants add."""

import json
import re
from collections.abc import Callable
from typing import Any

import pytest
from testinfra.host import Host

from builder.suites.package import PackageUnderTest
from builder.suites.plugin import Note
from builder.suites.probing import ProbeDied
from builder.suites.verdicts import Failure
from builder.support.locations import PROBES
from builder.support.versions import series


def is_variant(name: str) -> Callable[[PackageUnderTest], bool]:
    return lambda package: package.pins.get("variant") == name


@pytest.mark.check("nvcc", "loads", when=is_variant("devel"))
def test_nvcc_builds_a_program_against_the_headers(host: Host, package: PackageUnderTest, note: Note) -> None:
    home = package.prober.variable("CUDA_HOME")
    nvcc = f"{home}/bin/nvcc"
    said = re.search(r"release (\d+\.\d+)", host.run("%s --version", nvcc).stdout)
    if not said:
        raise Failure("cuda-home-missing", f"CUDA_HOME is {home!r}, which has no nvcc that runs")
    version = said[1]
    cuda = str(package.pins.get("cuda"))
    if version != series(cuda):
        raise Failure("toolkit-version-mismatch", f"nvcc is of CUDA {version}, but the image has {cuda}")

    # A framework that links cuDNN in has no headers of it.
    options = "-arch=sm_75" if package.needs.own_cuda else "-arch=sm_75 -DWITH_CUDNN"
    command = f'cd "$(mktemp -d)" && printf %%s %s >k.cu && %s {options} k.cu -o k'
    result = host.run(command, (PROBES / "kernel.cu").read_text(), nvcc)
    if result.failed:
        raise ProbeDied("nvcc cannot build a program", result.stdout + result.stderr)
    gcc = host.run("gcc -dumpfullversion").stdout.strip()
    note(f"{version} compiles and links a kernel with gcc {gcc}")


@pytest.mark.check("jupyter", "loads", when=is_variant("jupyter"))
def test_notebook_cell_imports_the_framework(host: Host, package: PackageUnderTest, note: Note) -> None:
    if host.run("id -u").stdout.strip() == "0":
        raise Failure("pin-mismatch", "JupyterLab would run as root")
    module = package.framework.module
    notebook = _notebook_of_one_cell(f"import {module}\nprint('has', {module}.__version__)")
    result = host.run("printf %%s %s | jupyter nbconvert --stdin --stdout --execute --to notebook", notebook)
    if f"has {package.installed.public_version}" not in result.stdout:
        raise ProbeDied(f"a notebook cannot import {module}", result.stderr)
    jupyterlab = host.run("jupyter lab --version").stdout.strip()
    note(f"JupyterLab {jupyterlab}; a cell imports {module}, not as root")


def _notebook_of_one_cell(source: str) -> str:
    cell: dict[str, Any] = {
        "cell_type": "code",
        "source": source,
        "metadata": {},
        "outputs": [],
        "execution_count": None,
    }
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
