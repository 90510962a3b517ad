"""What compiles kernels at run time. None of it needs a GPU."""

import glob
import posixpath
import re
from collections.abc import Callable
from typing import NoReturn

import pytest
from testinfra.host import Host

from builder.needs.frameworks.framework import Tool
from builder.needs.libraries import Library, nvrtc_of
from builder.suites.package import PackageUnderTest
from builder.suites.plugin import Note
from builder.suites.verdicts import Failure, OptionalMissing
from builder.support.versions import agree

# Every ptxas from CUDA 10 to 13 knows this PTX version and this GPU.
KERNEL = ".version 6.3\n.target sm_75\n.address_size 64\n.visible .entry nothing() { ret; }\n"
BITCODE = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
EXTENSION = "#include <Python.h>\nint added(void) { return PY_MAJOR_VERSION; }\n"
# The program ends with status 0 only if it calls this driver, and not a stub.
DRIVER = "int cuInit(unsigned flags) { return 0; }\n"
DRIVER_USER = "int cuInit(unsigned flags);\nint main(void) { return cuInit(0); }\n"


def uses(tool: Tool) -> Callable[[PackageUnderTest], bool]:
    return lambda target: tool in target.tools


def places_for(tool: Tool, path_in_toolkit: str, target: PackageUnderTest) -> list[str]:
    """The framework's own copies, then where XLA looks, in its order."""
    own = target.files(*(f"{glob.escape(target.installed.package.root)}/{each}" for each in target.tools[tool]))
    chosen = re.findall(r"--xla_gpu_cuda_data_dir=(\S+)", target.prober.variable("XLA_FLAGS"))
    folders = [*chosen, f"/usr/local/cuda-{target.needs.cuda}", "/usr/local/cuda"]
    return [*own, *(f"{folder}/{path_in_toolkit}" for folder in folders)]


def packages_beside(target: PackageUnderTest) -> dict[str, str]:
    """The versions of what is installed with the framework, by name."""
    records = target.files(f"{glob.escape(target.installed.package.root)}/*.dist-info")
    found = (re.fullmatch(r"(\w+)-(\d+(?:\.\d+)*).*", posixpath.basename(path)) for path in records)
    return {each[1]: each[2] for each in found if each}


def why_lcuda_fails(host: Host) -> str | None:
    """Links and runs a program beside a driver that is named only libcuda.so.1, as WSL2's is."""
    folder = host.check_output("mktemp -d")
    steps = [
        ("printf %%s %s | gcc -x c -shared -fPIC -Wl,-soname,libcuda.so.1 -o %s/libcuda.so.1 -", DRIVER, folder),
        ("cd %s && printf %%s %s | gcc -x c - -L . -lcuda -o program", folder, DRIVER_USER),
        ("cd %s && LD_LIBRARY_PATH=. ./program", folder),
    ]
    for step in steps:
        if (result := host.run(*step)).failed:
            return next(iter(result.stderr.splitlines()), "the program calls another library")[:200]
    return None


def lacking(target: PackageUnderTest, cause: str, message: str) -> NoReturn:
    if target.framework.always_compiles(target.installed.version):
        raise Failure(cause, message)
    target.lacks("jit", cause, f"{message} Only compiled kernels need it.")


@pytest.mark.check("nvrtc", "loads", when=lambda target: nvrtc_of(target.needs))
def test_nvrtc_compiles_a_kernel(target: PackageUnderTest, note: Note) -> None:
    others = [Library(name) for name in target.needs.libraries if name.startswith("libnvrtc")]
    nvrtc = next((each for each in [nvrtc_of(target.needs), *others] if each and "path" in target.load(each)), None)
    if not nvrtc:
        target.lacks("all", "cuda-library-missing", "no NVRTC loads, so none can compile a kernel")
    answer = target.compile_kernel(nvrtc)
    if ".entry twice" not in answer.get("ptx", ""):
        raise Failure("cuda-library-missing", f"NVRTC cannot compile a kernel: {answer.get('error')}")
    note(f"{target.load(nvrtc)['version']} compiles a kernel")


@pytest.mark.check("ptxas", "loads", when=uses("ptxas"))
def test_ptxas_assembles_a_kernel(host: Host, target: PackageUnderTest, note: Note) -> None:
    places = places_for("ptxas", "bin/ptxas", target)
    ptxas = next((place for place in [*places, "ptxas"] if host.run("command -v %s", place).succeeded), None)
    if not ptxas and target.pins.ours and not (target.pins.get("ptxas") or target.needs.own_cuda):
        message = f"this flavor has none for CUDA {target.needs.cuda}, so XLA can fail. The nvidia flavor has one."
        if {"jit", "all"} & set(target.required):
            raise Failure("ptxas-missing", message)
        raise OptionalMissing("ptxas-missing", message)
    if not ptxas:
        remedy = target.framework.tools_remedy or "Install NVIDIA's nvcc package, and put its bin folder on PATH."
        lacking(target, "ptxas-missing", f"there is no ptxas on PATH or at {places[-1]}. {remedy}")
    command = 'cd "$(mktemp -d)" && printf %%s %s >k.ptx && %s -arch=sm_75 k.ptx -o k.cubin && cat k.cubin'
    result = host.run(command, KERNEL, ptxas)
    version, pinned = re.search(r"\bV(\d+\.\d+\.\d+)", host.run("%s --version", ptxas).stdout), target.pins.get("ptxas")
    if not version or not result.stdout_bytes.startswith(b"\x7fELF"):
        raise Failure("ptxas-missing", f"{ptxas} assembles nothing: {result.stderr.strip()}")
    if version[1] == "12.3.103":
        raise Failure("ptxas-missing", "XLA aborts on ptxas 12.3.103. Install another version.")
    if pinned and not target.needs.own_cuda and not agree(version[1], pinned):
        raise Failure("pin-mismatch", f"{ptxas} is version {version[1]}, but the image pins {pinned}")
    note(f"{version[1]} assembles a kernel")


@pytest.mark.check("libdevice", "loads", when=uses("libdevice"))
def test_libdevice_is_where_xla_looks(host: Host, target: PackageUnderTest, note: Note) -> None:
    places = places_for("libdevice", "nvvm/libdevice/libdevice.10.bc", target)
    path = next((place for place in places if host.run("test -f %s", place).succeeded), None)
    if not path:
        remedy = "Install NVIDIA's nvcc package, and set XLA_FLAGS=--xla_gpu_cuda_data_dir= to the folder with nvvm."
        lacking(target, "libdevice-missing", f"there is no {places[-1]}. {target.framework.tools_remedy or remedy}")
    if host.run("head -c 4 %s", path).stdout_bytes not in BITCODE:
        raise Failure("libdevice-missing", f"{path} is not LLVM bitcode. Install it again.")
    note(path)


@pytest.mark.check("gcc", "loads", when=uses("gcc"))
def test_gcc_and_gxx_compile_against_python(host: Host, target: PackageUnderTest, note: Note) -> None:
    headers = target.prober.ask("installed", "interpreter").value["headers"]
    for compiler, language in [("gcc", "c"), ("g++", "c++")]:
        command = 'printf %%s %s | %s -x %s -shared -fPIC -I %s -o "$(mktemp)" -'
        result = host.run(command, EXTENSION, compiler, language, headers)
        if result.failed:
            said = next(iter(result.stderr.splitlines()), "")[:200]
            message = f"{compiler} cannot build a Python extension ({said}). Install it and Python's headers."
            lacking(target, "compiler-missing", message)
    proved = f"gcc and g++ {host.run('gcc -dumpfullversion').stdout.strip()} build a Python extension"
    if stub := target.framework.driver_stub(packages_beside(target)):
        if why := why_lcuda_fails(host):
            message = (
                f"{stub.package} links with -lcuda, which fails where the host gives only libcuda.so.1 ({why}). "
                "Put a folder with a stub libcuda.so on LIBRARY_PATH."
            )
            lacking(target, "driver-link-missing", message)
        proved += ", and -lcuda links"
    note(proved)
