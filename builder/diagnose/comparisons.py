"""Compares the versions that a log gives: which is the older, and what would fit."""

import re

from builder.diagnose.advice import Advice, Adviser, Values, age, numbers
from builder.diagnose.companions import package_in
from builder.gpus.drivers import cuda_that_came_with, driver_that_compiles_ptx_of
from builder.support.tables import table_beside
from builder.support.versions import series

# From this major on, a driver runs programs for every minor version of its CUDA.
FIRST_CUDA_WITH_COMPATIBLE_MINORS = 11
CONDA_FOLDER = r"conda|mamba|miniforge|\.pixi"


def toolkit(values: Values) -> Advice:
    nvcc, built = values["toolkit"], values["built"]
    fix = (
        f"Build with a toolkit of CUDA {series(built)} and set CUDA_HOME to it, "
        f"or install a PyTorch that was built for CUDA {series(nvcc)}."
    )
    return Advice(_which("nvcc", nvcc, built), fix)


def cudnn(values: Values) -> Advice:
    loaded, compiled = values["loaded"], values["compiled"]
    major, _, _ = compiled.partition(".")
    fits = f"{series(compiled)} or a later {major}.x fits."
    which = _which("The loaded one", loaded, compiled)
    return Advice(f"{which} {fits}" if which else fits)


def tensorrt(values: Values) -> Advice:
    return Advice(_which("The loaded one", values["loaded"], values["compiled"]))


def driver_parts(values: Values) -> Advice:
    if age(values["kernel"], values["libraries"]) == "older":
        return Advice("The module is the older, as it is between an upgrade and the next reboot.")
    return Advice(_which("The module", values["kernel"], values["libraries"]))


def driver_for_image(values: Values) -> Advice:
    wanted = series(values["wanted"])
    branch = _branch_of(wanted)
    if not branch:
        return Advice()
    fix = (
        f"Update the host's driver to {branch} or later, or use an image for a CUDA before {wanted}. "
        "`builder list --driver VERSION` shows what a driver runs."
    )
    return Advice(fix=fix)


def builds_for_driver(values: Values) -> Advice:
    offered = values["offered"]
    major, *_ = numbers(offered)
    fits = f"{major}.x" if major >= FIRST_CUDA_WITH_COMPATIBLE_MINORS else offered
    return Advice(f"Builds for CUDA {fits} or earlier fit it.")


def ptx_for_driver(values: Values) -> Advice:
    writer, reader = _cuda_of_ptx(values["written"]), _cuda_of_ptx(values["known"])
    if not writer or not reader:
        return Advice()
    branch = _branch_of(writer)
    driver = f"{branch} or later" if branch else f"one for CUDA {writer}"
    fix = f"Update the host's driver to {driver}, or use the compiler and NVRTC of CUDA {reader} or earlier."
    return Advice(f"The compiler is of CUDA {writer}, and the driver of the older {reader}.", fix)


def ptx_for_ptxas(values: Values) -> Advice:
    writer, reader = _cuda_of_ptx(values["written"]), _cuda_of_ptx(values["known"])
    if not writer or not reader:
        return Advice()
    return Advice(f"It takes the ptxas of CUDA {writer} or later, and this one is of the older {reader}.")


def gcc(values: Values) -> Advice:
    newest = values["newest"]
    fix = (
        f"Install gcc-{newest} and g++-{newest}, and build in a clean folder with "
        f"`CC=gcc-{newest} CXX=g++-{newest} CUDAHOSTCXX=g++-{newest}`."
    )
    following = str(int(newest) + 1)
    if cuda := table_beside(__file__)["gcc"].get(following):
        fix += f" Or use a later CUDA: GCC {following} needs {cuda}."
    return Advice(fix=fix)


def glibc(values: Values) -> Advice:
    needed = values["needed"]
    package = package_in(values.get("file", "")) or "A program"
    said = f"{package} needs glibc {needed}, and the system's is older."
    for base, has in table_beside(__file__)["glibc"].items():
        if age(has, needed) != "older":
            return Advice(f"{said} {base} has {has}.")
    return Advice(said)


def libstdcxx(values: Values) -> Advice:
    family, needed = values["family"].upper(), values["needed"]
    said = f"A library needs {family}_{needed}, and the libstdc++ that is loaded is older."
    if first_gcc := table_beside(__file__)["libstdcxx"][family].get(needed):
        said += f" That of GCC {first_gcc} or later has it."
    path = values["before"].rpartition(":")[2]
    if re.search(CONDA_FOLDER, path):
        said += " The loaded one is conda's."
    return Advice(said)


def _which(name: str, version: str, other: str) -> str | None:
    relation = age(version, other)
    return f"{name} is the {relation}." if relation else None


def _cuda_of_ptx(version: str) -> str | None:
    cudas: dict[str, str] = table_beside(__file__)["ptx"]
    return cudas.get(version)


def _branch_of(cuda: str) -> str | None:
    """Return the branch of the driver that came with this very CUDA, if the table has it."""
    branch = driver_that_compiles_ptx_of(cuda)
    return branch if branch and cuda_that_came_with(branch) == cuda else None


ADVISERS: dict[str, Adviser] = {
    "toolkit": toolkit,
    "cudnn": cudnn,
    "tensorrt": tensorrt,
    "driver-parts": driver_parts,
    "driver-for-image": driver_for_image,
    "builds-for-driver": builds_for_driver,
    "ptx-for-driver": ptx_for_driver,
    "ptx-for-ptxas": ptx_for_ptxas,
    "gcc": gcc,
    "glibc": glibc,
    "libstdcxx": libstdcxx,
}
