"""What compiles kernels at run time. None of it needs a GPU."""

import glob
import re
from collections.abc import Callable

import pytest
from testinfra.host import Host

from builder.frameworks.framework import Tool
from builder.suites.libraries import nvrtc_of
from builder.suites.plugin import Note
from builder.suites.target import Target
from builder.versions import agree

# Every ptxas from CUDA 10 to 13 knows this PTX version and this GPU.
KERNEL = ".version 6.3\n.target sm_75\n.address_size 64\n.visible .entry nothing() { ret; }\n"
BITCODE = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
EXTENSION = "#include <Python.h>\nint added(void) { return PY_MAJOR_VERSION; }\n"


def uses(tool: Tool) -> Callable[[Target], bool]:
    return lambda target: tool in target.installed.tools


def places_for(tool: Tool, path_in_toolkit: str, host: Host, target: Target) -> list[str]:
    """The framework's own copies, then where XLA looks, in its order."""
    own = target.files(*(f"{glob.escape(target.installed.root)}/{each}" for each in target.installed.tools[tool]))
    chosen = re.findall(r"--xla_gpu_cuda_data_dir=(\S+)", host.run("printenv XLA_FLAGS").stdout)
    folders = [*chosen, f"/usr/local/cuda-{target.needs.cuda}", "/usr/local/cuda"]
    return [*own, *(f"{folder}/{path_in_toolkit}" for folder in folders)]


@pytest.mark.check("nvrtc", "loads", when=lambda target: nvrtc_of(target.needs))
def test_nvrtc_compiles_a_kernel(target: Target, note: Note) -> None:
    nvrtc = nvrtc_of(target.needs)
    if not nvrtc or (target.is_absent(nvrtc) and not target.pins.ours):
        pytest.skip("this image has no NVRTC that cuDNN would use")
    answer = target.prober.ask("libraries", "compile_kernel", name=nvrtc.name, caller=target.caller(nvrtc)).value
    assert ".entry twice" in answer.get("ptx", ""), f"NVRTC cannot compile a kernel: {answer.get('error')}"
    note(f"{target.load(nvrtc)['version']} compiles a kernel")


@pytest.mark.check("ptxas", "loads", when=uses("ptxas"))
def test_ptxas_assembles_a_kernel(host: Host, target: Target, note: Note) -> None:
    places = places_for("ptxas", "bin/ptxas", host, target)
    ptxas = next((place for place in [*places, "ptxas"] if host.exists(place)), None)
    if not ptxas and target.pins.ours and not (target.pins.get("ptxas") or target.needs.own_cuda):
        pytest.skip(f"this flavor has none for CUDA {target.needs.cuda}; XLA leaves compiling to the driver")
    assert ptxas, f"there is no ptxas on PATH or at {places[-1]}. Install it from NVIDIA's nvcc package."
    result = host.run(
        'cd "$(mktemp -d)" && printf %%s %s >k.ptx && %s -arch=sm_75 k.ptx -o k.cubin && cat k.cubin',
        KERNEL,
        ptxas,
    )
    assert result.stdout_bytes.startswith(b"\x7fELF"), f"{ptxas} assembles nothing: {result.stderr.strip()}"
    version = re.search(r"\bV(\d+\.\d+\.\d+)", host.run("%s --version", ptxas).stdout)
    assert version, f"{ptxas} does not tell its version"
    assert version[1] != "12.3.103", "XLA aborts on ptxas 12.3.103. Install another version."
    pinned = target.pins.get("ptxas")
    assert not pinned or agree(version[1], pinned), f"{ptxas} is version {version[1]}, but the image pins {pinned}"
    note(f"{version[1]} assembles a kernel")


@pytest.mark.check("libdevice", "loads", when=uses("libdevice"))
def test_libdevice_is_where_xla_looks(host: Host, target: Target, note: Note) -> None:
    places = places_for("libdevice", "nvvm/libdevice/libdevice.10.bc", host, target)
    path = next((place for place in places if host.run("test -f %s", place).succeeded), None)
    assert path, f"there is no {places[-1]}. Install it from NVIDIA's nvcc package."
    assert host.run("head -c 4 %s", path).stdout_bytes in BITCODE, f"{path} is not LLVM bitcode. Install it again."
    note(path)


@pytest.mark.check("gcc", "loads", when=uses("gcc"))
def test_gcc_and_gxx_compile_against_python(host: Host, target: Target, note: Note) -> None:
    if not target.pins.ours and not host.exists("gcc"):
        pytest.skip("there is no gcc, which only torch.compile needs")
    headers = target.prober.ask("installed", "python_headers").value
    for compiler, language in [("gcc", "c"), ("g++", "c++")]:
        command = 'printf %%s %s | %s -x %s -shared -fPIC -I %s -o "$(mktemp)" -'
        result = host.run(command, EXTENSION, compiler, language, headers)
        assert result.succeeded, f"{compiler} cannot build a Python extension: {result.stderr.strip()[:300]}"
    note(f"gcc and g++ {host.run('gcc -dumpfullversion').stdout.strip()} build a Python extension")
