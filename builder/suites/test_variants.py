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
    return lambda target: target.pins.get("variant") == name


@pytest.mark.check("nvcc", "loads", when=is_variant("devel"))
def test_nvcc_builds_a_program_against_the_headers(host: Host, target: PackageUnderTest, note: Note) -> None:
    home, cuda = target.prober.variable("CUDA_HOME"), str(target.pins.get("cuda"))
    version = re.search(r"release (\d+\.\d+)", host.run("%s --version", f"{home}/bin/nvcc").stdout)
    if not version:
        raise Failure("cuda-home-missing", f"CUDA_HOME is {home!r}, which has no nvcc that runs")
    if version[1] != series(cuda):
        raise Failure("toolkit-version-mismatch", f"nvcc is of CUDA {version[1]}, but the image has {cuda}")
    # A framework that links cuDNN in has no headers of it.
    options = "-DWITH_CUDNN" * (not target.needs.own_cuda)
    command = f'cd "$(mktemp -d)" && printf %%s %s >k.cu && %s -arch=sm_75 {options} k.cu -o k'
    result = host.run(command, (PROBES / "kernel.cu").read_text(), f"{home}/bin/nvcc")
    if result.failed:
        raise ProbeDied("nvcc cannot build a program", result.stdout + result.stderr)
    note(f"{version[1]} compiles and links a kernel with gcc {host.run('gcc -dumpfullversion').stdout.strip()}")


@pytest.mark.check("jupyter", "loads", when=is_variant("jupyter"))
def test_notebook_cell_imports_the_framework(host: Host, target: PackageUnderTest, note: Note) -> None:
    if host.run("id -u").stdout.strip() == "0":
        raise Failure("pin-mismatch", "JupyterLab would run as root")
    module = target.framework.module
    source = f"import {module}\nprint('has', {module}.__version__)"
    cell: dict[str, Any] = {
        "cell_type": "code",
        "source": source,
        "metadata": {},
        "outputs": [],
        "execution_count": None,
    }
    notebook = json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
    result = host.run("printf %%s %s | jupyter nbconvert --stdin --stdout --execute --to notebook", notebook)
    if f"has {target.installed.version.partition('+')[0]}" not in result.stdout:
        raise ProbeDied(f"a notebook cannot import {module}", result.stderr)
    note(f"JupyterLab {host.run('jupyter lab --version').stdout.strip()}; a cell imports {module}, not as root")
