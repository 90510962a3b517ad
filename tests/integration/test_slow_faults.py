"""Real images, broken as people break them. Each fails the right check, which names the cause and the fix."""

import pytest

from tests.command import checks, having
from tests.integration.engine import FOREIGN, changed

pytestmark = [pytest.mark.docker, pytest.mark.slow]

IN_CUDA = "cd /usr/local/cuda/lib64; "
PIP = "pip install -q --no-compile"
SWAP_CUDNN = IN_CUDA + f"rm libcudnn*; {PIP} --no-deps --target /new {{}}; mv /new/nvidia/cudnn/lib/lib* .; ldconfig"
DRIVER = IN_CUDA + "mkdir ../{0}; cp libcudart.so.11.0 ../{0}/libcuda.so.1"
TENSORRT_8 = IN_CUDA + f"{PIP} --no-deps --target /new tensorrt==8.5.3.1; mv /new/tensorrt/libnvinfer*.so.8 .; ldconfig"
CUSPARSE, CUDNN = "library:libcusparse.so.11", "library:libcudnn.so.8"

# The image, what breaks it, and every check that fails. The first of them gives this cause and says these words.
FAULTS = {
    "removed": (
        "tf28", IN_CUDA + "rm libcusparse*", [CUSPARSE, "rehearsal"], "cuda-library-missing", "from CUDA 11.2",
    ),
    "part-removed": (
        "tf28", IN_CUDA + "rm libcudnn_cnn_train*", ["library:libcudnn_cnn_train.so.8"], "cudnn-missing", "cuDNN 8.1",
    ),
    "off-the-path": (
        "tf28", IN_CUDA + "mkdir -p /srv/x; mv libcusparse* /srv/x", [CUSPARSE, "rehearsal"],
        "cuda-library-missing", "it is in /srv/x. Add that folder",
    ),
    "linked-under-its-name": (
        "tf28", IN_CUDA + "rm libcudnn.so*; ln -s libcudnn_ops_infer.so.8 libcudnn.so.8", [CUDNN, "cudnn"],
        "library-renamed", "real",
    ),
    "truncated": (
        "tf28", IN_CUDA + "truncate -s 50000000 libcusparse.so.11", [CUSPARSE, "rehearsal"],
        "library-damaged", "is truncated",
    ),
    "old-cudnn": (
        "tf214", SWAP_CUDNN.format("nvidia-cudnn-cu11==8.5.0.96"), ["cudnn"],
        "cudnn-version-mismatch", "cuDNN is 8.5.0, but the wheel needs 8.7",
    ),
    "cudnn-of-another-major": (
        "tf28", SWAP_CUDNN.format("nvidia-cudnn-cu11==9.1.0.70"), [CUDNN, "cudnn", "rehearsal"],
        "cudnn-missing", "there is only /usr/local/cuda/lib64/libcudnn.so.9",
    ),
    "tensorrt-of-another-major": (
        "tf28", TENSORRT_8 + "; for each in libnvinfer*.8; do ln -s $PWD/$each /usr/lib/${each%8}7; done",
        ["tensorrt", "library:libnvinfer.so.7", "library:libnvinfer_plugin.so.7"],
        "tensorrt-version-mismatch", "is really libnvinfer.so.8",
    ),
    "stub": ("tf28", DRIVER.format("stubs"), ["library-path"], "driver-missing", "Take it off"),
    "compat": ("tf28", DRIVER.format("compat"), ["library-path"], "driver-library-mismatch", "Take it off"),
    "cpu-only": (
        "tf28", f"pip uninstall -qy tensorflow; {PIP} --no-deps tensorflow-cpu==2.8.4", ["wheel"],
        "cpu-only-build", "Install tensorflow==2.8.4",
    ),
    "at-odds": (
        "tf28", f"{PIP} --no-deps tensorflow-gpu==2.8.0", ["wheel"],
        "package-conflict", "Uninstall tensorflow-gpu and tensorflow",
    ),
    "new-protobuf": ("tf28", f"{PIP} protobuf==4.25.3", ["framework"], "python-dependency-drift", "protobuf<3.21"),
    "new-numpy": ("tf214", f"{PIP} numpy==2.0.2", ["framework"], "python-dependency-drift", "numpy<2"),
}  # fmt: skip


@pytest.mark.parametrize("fault", FAULTS)
def test_fault_is_named(client, request, fault):
    base, script, failing, cause, said = FAULTS[fault]
    folder = "stubs" if fault == "stub" else fault
    path = {"LD_LIBRARY_PATH": f"/usr/local/cuda/{folder}"} if "libcuda.so" in script else {}
    with changed(client, request.getfixturevalue(base)["id"], script, changes=[FOREIGN], online=True, **path) as broken:
        found = checks(broken, 1)
    assert having("failed", found) == set(failing)
    assert found[failing[0]]["cause"] == cause
    assert said in found[failing[0]]["detail"]


def test_tensorrt_of_another_major_is_a_warning_unless_required(client, tf28):
    # ldconfig goes by the real name, so the loader never sees this link.
    with changed(client, tf28["id"], f"{TENSORRT_8}; ln -s libnvinfer.so.8 libnvinfer.so.7", online=True) as image:
        assert checks(image, 0)["tensorrt"]["warning"]
        found = checks(image, 1, "--require", "tensorrt")
    assert having("failed", found) == {"tensorrt"}
    assert found["tensorrt"]["cause"] == "tensorrt-version-mismatch"
    assert "is really libnvinfer.so.8" in found["tensorrt"]["detail"]


def test_tensorflow_2_16_1_as_pip_leaves_it_fails_until_its_advice_is_taken(client, tf28):
    script = f"rm -r /usr/local/cuda; ldconfig; pip uninstall -qy tensorflow; {PIP} 'tensorflow[and-cuda]==2.16.1'"
    with changed(client, tf28["id"], script, changes=[FOREIGN], online=True) as broken:
        found = checks(broken, 1)
        assert {CUDNN, "rehearsal"} <= having("failed", found)
        assert "Add each nvidia/*/lib folder there" in found[CUDNN]["detail"]
        advice = "ls -d /opt/python/lib/python3.9/site-packages/nvidia/*/lib >/etc/ld.so.conf.d/pip.conf; ldconfig"
        with changed(client, broken, advice) as mended:
            assert checks(mended, 0)["rehearsal"]["status"] == "passed"
