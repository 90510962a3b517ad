"""What compiles kernels at run time. None of it needs a GPU."""

import re

import pytest
from testinfra.host import Host

from builder.suites.libraries import nvrtc_of
from builder.suites.plugin import Note
from builder.suites.target import Target
from builder.versions import agree

# Every ptxas from CUDA 10 to 13 knows this PTX version and this GPU.
KERNEL = ".version 6.3\n.target sm_75\n.address_size 64\n.visible .entry nothing() { ret; }\n"
BITCODE = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")


def toolkit_folders(host: Host, target: Target) -> list[str]:
    """Where XLA looks, in its order."""
    chosen = re.findall(r"--xla_gpu_cuda_data_dir=(\S+)", host.run("printenv XLA_FLAGS").stdout)
    return [*chosen, f"/usr/local/cuda-{target.needs.cuda}", "/usr/local/cuda"]


@pytest.mark.check("nvrtc", "loads")
def test_nvrtc_compiles_a_kernel(target: Target, note: Note) -> None:
    nvrtc = nvrtc_of(target.needs)
    if not nvrtc or (target.is_absent(nvrtc) and not target.pins.ours):
        pytest.skip("this image has no NVRTC that cuDNN would use")
    answer = target.prober.ask("libraries", "compile_kernel", name=nvrtc.name, caller=target.caller(nvrtc)).value
    assert ".entry twice" in answer.get("ptx", ""), f"NVRTC cannot compile a kernel: {answer.get('error')}"
    note(f"{target.load(nvrtc)['version']} compiles a kernel")


@pytest.mark.check("ptxas", "loads")
def test_ptxas_assembles_a_kernel(host: Host, target: Target, note: Note) -> None:
    places = [f"{folder}/bin/ptxas" for folder in toolkit_folders(host, target)]
    ptxas = next((place for place in [*places, "ptxas"] if host.exists(place)), None)
    assert ptxas, f"XLA finds no ptxas on PATH or at {places[-1]}. Install it from NVIDIA's nvcc package."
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


@pytest.mark.check("libdevice", "loads")
def test_libdevice_is_where_xla_looks(host: Host, target: Target, note: Note) -> None:
    places = [f"{folder}/nvvm/libdevice/libdevice.10.bc" for folder in toolkit_folders(host, target)]
    path = next((place for place in places if host.run("test -f %s", place).succeeded), None)
    assert path, f"XLA finds no {places[-1]}. Install it from NVIDIA's nvcc package."
    assert host.run("head -c 4 %s", path).stdout_bytes in BITCODE, f"{path} is not LLVM bitcode. Install it again."
    note(path)
