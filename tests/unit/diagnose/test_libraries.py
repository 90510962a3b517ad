"""Which libraries are NVIDIA's, and what is said when one does not load."""

import os
import re
import subprocess
import sys

import pytest

from builder.catalog.images import ImageDefinition
from builder.diagnose.explain import explain_text
from builder.diagnose.libraries import missing_cause
from builder.probes.nvidia_libraries import product_of
from builder.probes.process import NVIDIA_LIBRARY
from tests.command import ROOT

OF_OTHER_PROJECTS = [
    "libcue.so.2",
    "libcunit.so.1",
    "libcurl.so.4",
    "libcurl-gnutls.so.4",
    "libcups.so.2",
    "libcurses.so",
    "libcustom_ops.so",
    "libcuda_kernels.so",
    "libnvme.so.1",
    "libnvpair.so.3",
    "libnvtt.so.2",
    "libnvfuser_codegen.so",
    "libcurl.4.dylib",
    "curl.dll",
    "nvdaHelperRemote.dll",
    "c10_cuda.dll",
]
OF_NVIDIA = {
    "cuda-library-missing": """
        libcudart.so.11.0 libcudart-1b201d85.so.10.1 libcudart.8.0.dylib libcublasLt.so.12 libcusolverMg.so.11
        libnvrtc-builtins.so.11.2 libnvJitLink.so.12 libnvToolsExt.so.1 libcufile.so.0 libnccl.so.2
        libnvshmem_host.so.3 libcutensor.so.2 libcusparseLt.so.0 libnppicc.so.11 libnvjpeg.so.12 libnvjpeg2k.so.0
        cudart64_110.dll cublasLt64_12.dll nvrtc64_112_0.dll nvJitLink_120_0.dll nppial64_11.dll cutensor.dll
    """,
    "cudnn-missing": "libcudnn.so.8 libcudnn_engines_precompiled.so.9 cudnn64_7.dll cudnn_ops64_9.dll zlibwapi.dll",
    "tensorrt-missing": """
        libnvinfer.so.7 libnvinfer_plugin.so.8 libnvonnxparser.so.10 libnvparsers.so.8 libmyelin.so.1
        libnvinfer_builder_resource_sm90.so.10 nvinfer.dll nvinfer_plugin_10.dll myelin64_1.dll
    """,
    "driver-missing": "libcuda.so.1 libnvidia-ml.so.1 libnvcuvid.so.1 nvcuda.dll nvml.dll nvcuvid.dll",
}


def findings_for(name):
    return explain_text(f"{name}: cannot open shared object file")


@pytest.mark.parametrize("name", OF_OTHER_PROJECTS)
def test_library_of_another_project_is_not_called_cuda(name):
    assert product_of(name) is None
    assert not re.match(NVIDIA_LIBRARY, name)
    assert not findings_for(name)
    assert not explain_text(f"/usr/lib/{name}: file too short")
    assert not explain_text(f"libapp.so: symbol f version V1 not defined in file {name} with link time reference")
    assert not explain_text(f"{name}: version `libv.so.1' not found (required by /usr/lib/libapp.so)")


@pytest.mark.parametrize("cause", OF_NVIDIA)
def test_library_of_nvidia_gets_its_cause_and_keeps_its_spelling(cause):
    for name in OF_NVIDIA[cause].split():
        (finding,) = findings_for(name)
        assert (finding.cause, missing_cause(name)) == (cause, cause), name
        assert finding.message.startswith(name)


def test_every_library_in_the_wheel_table_and_the_catalog_is_known():
    files = [ROOT / "builder/needs/nvidia_wheels.yaml", *ROOT.glob("images/*/image.lock.json")]
    names = set()
    for file in files:
        names.update(re.findall(r"\blib[\w-]+\.so\b", file.read_text()))
    assert "libnvshmem_host.so" in names
    for name in names:
        assert product_of(name), name
        assert re.match(NVIDIA_LIBRARY, name), name
        assert findings_for(name), name


def test_probe_tells_nvidias_libraries_in_a_process_from_lookalikes_and_the_driver(tmp_path):
    # auditwheel renames a library in the first way, and torchvision in the second.
    nvidias = ["libcudart-1b201d85.so.10.1", "libnvjpeg.02b6d700.so.12"]
    paths = [tmp_path / name for name in [*nvidias, "libcue.so.2", "libnvme.so.1", "libcuda.so.1"]]
    subprocess.run(["cc", "-shared", "-x", "c", os.devnull, "-o", tmp_path / "empty"], check=True)
    for path in paths:
        path.write_bytes((tmp_path / "empty").read_bytes())
    script = "from builder.probes.process import nvidia_libraries_in_use; print(*nvidia_libraries_in_use())"
    environment = os.environ | {"LD_PRELOAD": ":".join(map(str, paths))}
    listed = subprocess.check_output([sys.executable, "-c", script], env=environment, cwd=ROOT, text=True)
    assert [os.path.basename(path) for path in listed.split()] == nvidias


@pytest.mark.parametrize(
    ("name", "cuda"),
    [
        ("libcudart.so.10.1", "10.1"),
        ("libnppial.so.11", "11.x"),
        ("libcufft.so.11", "12.x"),
        ("libcutensor.so.2", None),
        ("libcustatevec.so.1", None),
    ],
)
def test_only_a_library_that_is_numbered_by_cuda_names_one(name, cuda):
    (finding,) = findings_for(name)
    named = re.search(r"That is CUDA (.*)\.$", finding.message)
    assert (named[1] if named else None) == cuda


def test_tensorrt_that_nothing_uses_is_no_error():
    log = "Could not load dynamic library 'libnvinfer.so.7'; dlerror: libnvinfer.so.7: cannot open shared object file"
    assert [(each.cause, each.severity) for each in explain_text(log)] == [("tensorrt-missing", "warning")]


def test_catalog_is_read_only_once(monkeypatch):
    log = "tensorflow: libcudart.so.10.1: cannot open shared object file"
    explain_text(log)
    monkeypatch.delattr(ImageDefinition, "current_lock")
    assert "tf-2.2-cuda10.1" in explain_text(log)[0].fix
