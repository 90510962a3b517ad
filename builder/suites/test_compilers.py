"""What compiles kernels at run time. None of it needs a GPU."""

import posixpath
import re
from collections.abc import Callable
from typing import NoReturn

import pytest
from testinfra.host import Host

from builder.needs.frameworks.framework import Tool
from builder.needs.libraries import Library, nvrtc_of
from builder.suites.compiling import first_line, why_no_extension_builds
from builder.suites.package import PackageUnderTest
from builder.suites.plugin import Note
from builder.suites.verdicts import Failure, OptionalMissing
from builder.support.versions import agree

# Every ptxas from CUDA 10 to 13 knows this PTX version and this GPU.
KERNEL = ".version 6.3\n.target sm_75\n.address_size 64\n.visible .entry nothing() { ret; }\n"
# How files of these kinds begin.
ELF_MAGIC = b"\x7fELF"
BITCODE_MAGICS = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
PTXAS_THAT_ABORTS_XLA = "12.3.103"
# The program ends with status 0 only if it calls this driver, and not a stub.
DRIVER = "int cuInit(unsigned flags) { return 0; }\n"
DRIVER_USER = "int cuInit(unsigned flags);\nint main(void) { return cuInit(0); }\n"


def uses(tool: Tool) -> Callable[[PackageUnderTest], bool]:
    return lambda package: tool in package.tools


@pytest.mark.check("nvrtc", "loads", when=lambda package: nvrtc_of(package.needs))
def test_nvrtc_compiles_a_kernel(package: PackageUnderTest, note: Note) -> None:
    nvrtc = _nvrtc_that_loads(package)
    if not nvrtc:
        package.lacks("cuda-library-missing", "no NVRTC loads, so none can compile a kernel")
    compilation = package.opener.compile_kernel(nvrtc)
    if ".entry twice" not in compilation.ptx:
        raise Failure("cuda-library-missing", f"NVRTC cannot compile a kernel: {compilation.error}")
    note(f"{package.load(nvrtc).version} compiles a kernel")


@pytest.mark.check("ptxas", "loads", when=uses("ptxas"))
def test_ptxas_assembles_a_kernel(host: Host, package: PackageUnderTest, note: Note) -> None:
    candidates = _where_xla_looks(package, "ptxas", "bin/ptxas")
    ptxas = _first_that_passes(host, "command -v %s", [*candidates, "ptxas"])
    if not ptxas:
        _lacks_ptxas(package, usual_path=candidates[-1])

    command = 'cd "$(mktemp -d)" && printf %%s %s >k.ptx && %s -arch=sm_75 k.ptx -o k.cubin && cat k.cubin'
    result = host.run(command, KERNEL, ptxas)
    said = re.search(r"\bV(\d+\.\d+\.\d+)", host.run("%s --version", ptxas).stdout)
    if not said or not result.stdout_bytes.startswith(ELF_MAGIC):
        raise Failure("ptxas-missing", f"{ptxas} assembles nothing: {result.stderr.strip()}")
    version = said[1]
    if version == PTXAS_THAT_ABORTS_XLA:
        raise Failure("ptxas-missing", f"XLA aborts on ptxas {version}. Install another version.")
    pinned = package.pins.get("ptxas")
    if pinned and not package.needs.own_cuda and not agree(version, pinned):
        raise Failure("pin-mismatch", f"{ptxas} is version {version}, but the image pins {pinned}")
    note(f"{version} assembles a kernel")


@pytest.mark.check("libdevice", "loads", when=uses("libdevice"))
def test_libdevice_is_where_xla_looks(host: Host, package: PackageUnderTest, note: Note) -> None:
    candidates = _where_xla_looks(package, "libdevice", "nvvm/libdevice/libdevice.10.bc")
    path = _first_that_passes(host, "test -f %s", candidates)
    if not path:
        remedy = package.framework.tools_remedy or (
            "Install NVIDIA's nvcc package, and set XLA_FLAGS=--xla_gpu_cuda_data_dir= to the folder with nvvm."
        )
        _lacks_tool(package, "libdevice-missing", f"there is no {candidates[-1]}. {remedy}")
    if host.run("head -c 4 %s", path).stdout_bytes not in BITCODE_MAGICS:
        raise Failure("libdevice-missing", f"{path} is not LLVM bitcode. Install it again.")
    note(path)


@pytest.mark.check("gcc", "loads", when=uses("gcc"))
def test_gcc_and_gxx_compile_against_python(host: Host, package: PackageUnderTest, note: Note) -> None:
    for compiler in ("gcc", "g++"):
        if said := why_no_extension_builds(package.prober, compiler):
            message = f"{compiler} cannot build a Python extension ({said}). Install it and Python's headers."
            _lacks_tool(package, "compiler-missing", message)
    version = host.run("gcc -dumpfullversion").stdout.strip()
    proved = f"gcc and g++ {version} build a Python extension"

    stub = package.framework.driver_stub(_versions_installed_beside(package))
    if stub:
        if why := why_lcuda_fails(host):
            message = (
                f"{stub.package} links with -lcuda, which fails where the host gives only libcuda.so.1 ({why}). "
                "Put a folder with a stub libcuda.so on LIBRARY_PATH."
            )
            _lacks_tool(package, "driver-link-missing", message)
        proved += ", and -lcuda links"
    note(proved)


def why_lcuda_fails(host: Host) -> str | None:
    """Link and run a program beside a driver that is named only libcuda.so.1, as WSL2's is. Return what goes wrong."""
    folder = host.check_output("mktemp -d")
    steps = [
        ("printf %%s %s | gcc -x c -shared -fPIC -Wl,-soname,libcuda.so.1 -o %s/libcuda.so.1 -", DRIVER, folder),
        ("cd %s && printf %%s %s | gcc -x c - -L . -lcuda -o program", folder, DRIVER_USER),
        ("cd %s && LD_LIBRARY_PATH=. ./program", folder),
    ]
    for command, *arguments in steps:
        result = host.run(command, *arguments)
        if result.failed:
            return first_line(result.stderr) if result.stderr else "the program calls another library"
    return None


def _nvrtc_that_loads(package: PackageUnderTest) -> Library | None:
    frameworks_own = [Library(name) for name in package.needs.libraries if name.startswith("libnvrtc")]
    for nvrtc in [nvrtc_of(package.needs), *frameworks_own]:
        if nvrtc and package.load(nvrtc).path:
            return nvrtc
    return None


def _where_xla_looks(package: PackageUnderTest, tool: Tool, path_in_toolkit: str) -> list[str]:
    """Return the framework's own copies of a tool, and then its path in each toolkit that XLA tries, in its order."""
    own_copies = package.files_in_site_packages(*package.tools[tool])
    toolkits = re.findall(r"--xla_gpu_cuda_data_dir=(\S+)", package.prober.variable("XLA_FLAGS"))
    toolkits += [f"/usr/local/cuda-{package.needs.cuda}", "/usr/local/cuda"]
    return own_copies + [f"{toolkit}/{path_in_toolkit}" for toolkit in toolkits]


def _first_that_passes(host: Host, test_command: str, paths: list[str]) -> str | None:
    for path in paths:
        if host.run(test_command, path).succeeded:
            return path
    return None


def _versions_installed_beside(package: PackageUnderTest) -> dict[str, str]:
    """Return the version of each distribution in the framework's site-packages, by its name."""
    versions = {}
    for path in package.files_in_site_packages("*.dist-info"):
        if named := re.fullmatch(r"(?P<name>\w+)-(?P<version>\d+(?:\.\d+)*).*", posixpath.basename(path)):
            versions[named["name"]] = named["version"]
    return versions


def _lacks_ptxas(package: PackageUnderTest, usual_path: str) -> NoReturn:
    if package.is_built_without_ptxas:
        message = f"this flavor has none for CUDA {package.needs.cuda}, so XLA can fail. The nvidia flavor has one."
        if package.user_requires("jit"):
            raise Failure("ptxas-missing", message)
        raise OptionalMissing("ptxas-missing", message)
    remedy = package.framework.tools_remedy or "Install NVIDIA's nvcc package, and put its bin folder on PATH."
    _lacks_tool(package, "ptxas-missing", f"there is no ptxas on PATH or at {usual_path}. {remedy}")


def _lacks_tool(package: PackageUnderTest, cause: str, message: str) -> NoReturn:
    """Fail if ordinary work needs the tool. Otherwise it is an optional part."""
    if package.framework.always_compiles(package.installed.version):
        raise Failure(cause, message)
    package.lacks(cause, f"{message} Only compiled kernels need it.", feature="jit")
