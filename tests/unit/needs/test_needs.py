"""`builder needs` on small wheels, on disk and on an index."""

import json
import random
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.lock.requirement import Wanted
from builder.needs.nvidia_wheels import component, components, lowest
from builder.probes.binary import FAT_BINARY, gpu_code
from builder.support.errors import BadInput
from tests.command import builder
from tests.index import index_of, tensorflow, wheel

BALLAST = random.Random(0).randbytes(3 << 20)


def needs(requirement, **settings):
    return json.loads(builder("needs", requirement, "--json", **settings).stdout)


def saved(folder, name_and_data):
    (folder / name_and_data[0]).write_bytes(name_and_data[1])
    return folder / name_and_data[0]


def test_ranges_spare_the_download_and_the_cache_spares_the_index(tmp_path):
    with index_of(tensorflow("2.90.0", ballast=BALLAST)) as index:
        first = needs("TensorFlow == 2.90.0", **index.settings, XDG_CACHE_HOME=tmp_path)
        assert 0 < index.sent < len(BALLAST) / 10
    assert (first["cuda"], first["cudnn"], first["cudnn_version"], first["driver"]) == ("12.5", "9", "9.3", "525.60.13")
    assert first["compute_capabilities"] == ["sm_80", "sm_90", "compute_120"]
    assert needs("tensorflow==2.90.0", **index.settings, XDG_CACHE_HOME=tmp_path) == first


def test_index_with_no_ranges_is_downloaded_from_once_and_a_damaged_cache_is_ignored(tmp_path):
    with index_of(tensorflow("2.90.0", ballast=BALLAST), ranges=False) as index:
        for _ in range(2):
            index.sent = 0
            assert needs("tensorflow==2.90.0", **index.settings, XDG_CACHE_HOME=tmp_path)["cuda"] == "12.5"
            assert len(BALLAST) < index.sent < 2 * len(BALLAST)
            for path in tmp_path.rglob("*.json"):
                path.write_text("{")


def test_server_that_fails_in_the_middle_is_not_a_damaged_wheel(tmp_path):
    with index_of(tensorflow("2.90.0")) as index:
        index.fails_after_bytes = 1
        error = builder("needs", "tensorflow==2.90.0", status=3, **index.settings, XDG_CACHE_HOME=tmp_path).stderr
    assert "cannot read the package index" in error


def test_range_takes_the_newest_that_is_neither_yanked_nor_a_candidate():
    with index_of(*map(tensorflow, ["2.90.0", "2.90.1", "2.90.2", "2.91.0rc0"]), yanked=["2.90.2"]) as index:
        assert needs("tensorflow>=2.90", **index.settings)["version"] == "2.90.1"
        assert needs("tensorflow==2.90.2", **index.settings)["version"] == "2.90.2"


def test_local_wheel_of_pytorchs_own_index(tmp_path):
    files = {"torch/version.py": "cuda: Optional[str] = '11.8'\n", "torch/lib/libcudnn.so.8": ""}
    files["torch/include/ATen/cuda/CUDAConfig.h"] = '"arch=compute_86,code=sm_86;arch=compute_86,code=compute_86"'
    found = needs(saved(tmp_path, wheel("torch", "2.1.0+cu118", files)))
    assert (found["cuda"], found["cudnn"], found["libraries"]) == ("11.8", "8", ["libcudnn.so.8"])
    assert (found["compute_capabilities"], found["pythons"]) == (["sm_86", "compute_86"], ["3.12"])


@pytest.mark.parametrize(
    ("cpu_wheel", "gpu_build"),
    [
        (wheel("torch", "2.1.0+cpu", {"torch/version.py": "cuda: Optional[str] = None\n"}), "torch==2.1.0"),
        (wheel("tensorflow-cpu", "2.8.0", {}), "tensorflow==2.8.0"),
        (wheel("onnxruntime", "1.20.2", {}), "onnxruntime-gpu==1.20.2"),
        (wheel("jaxlib", "0.6.2", {}), "jax[cuda12]==0.6.2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_cpu_wheel_is_an_answer_that_names_the_gpu_build(tmp_path, cpu_wheel, gpu_build):
    found = needs(saved(tmp_path, cpu_wheel))
    assert (found["gpu"], found["gpu_build"], found["libraries"]) == (False, gpu_build, [])


@pytest.mark.parametrize(
    ("bad", "said"),
    [
        ((tensorflow("2.90.0")[0], tensorflow("2.90.0")[1][:-30]), "is damaged"),
        (wheel("onnxruntime-gpu", "1.0", {"onnxruntime/capi/libonnxruntime_providers_cuda.so": "text"}), "is damaged"),
        (wheel("torch", "2.1.0", {"torch/version.py": " " * (5 << 20)}), "past the limit"),
        (wheel("torch", "2.1.0", {}, tag="cp312-cp312-win_amd64"), "not a wheel for Linux"),
        (("torch (1).whl", b""), "not named as wheels are"),
        (wheel("numpy", "2.0", {}), "not a framework"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_wrong_wheel_is_named(tmp_path, bad, said):
    error = builder("needs", saved(tmp_path, bad), status=2).stderr
    assert said in error
    assert bad[0][:5] in error


@pytest.mark.parametrize(
    ("text", "said"),
    [("tensorflow=2.4", "not a requirement"), ("pytorch", "Did you mean torch?"), ("gone.whl", "there is no file")],
)
def test_wrong_requirement_gets_a_remedy(text, said):
    assert said in builder("needs", text, status=2).stderr


@given(
    st.lists(st.sampled_from(["jax", "torch", "[", "cuda13", "]", "==", "1.2", ".*", ";", "@"]) | st.text(max_size=2))
)
def test_any_text_is_a_requirement_or_an_error(pieces):
    try:
        assert Wanted.parse("".join(pieces)).key in ("jax", "torch")
    except BadInput as error:
        assert "\n  " in str(error)  # noqa: PT017


def test_nvidias_wheels_are_known_under_all_their_names():
    requirements = [
        "nvidia-cuda-runtime-cu12>=12.1.105",
        "nvidia-cudnn-cu13<10,>=9.12",
        "cuda-toolkit[cufft,cupti]==13.0",
    ]
    assert components([*requirements, "nvidia-cublas==13.4", "numpy"]) == [
        "cudart",
        "cudnn",
        "cufft",
        "cupti",
        "cublas",
    ]
    assert (lowest(requirements, "cudart"), lowest(requirements, "cudnn")) == ("12.1.105", "9.12")
    assert component("nvidia-ml-py") is None


def fat_binary(entries):
    body = b"".join(struct.pack("<H2xIQ12xI8xQ", kind, 48, 8, gpu, 0) + bytes(8) for kind, gpu in entries)
    return FAT_BINARY + struct.pack("<Q", len(body)) + body


@given(st.sets(st.tuples(st.sampled_from([1, 2]), st.integers(35, 121)), min_size=2), st.binary(max_size=7))
def test_gpu_code_is_that_of_the_widest_fat_binary(entries, between):
    found = gpu_code(fat_binary([(2, 900)]) + between + fat_binary(entries))
    assert set(found) == {f"{'sm' if kind == 2 else 'compute'}_{gpu}" for kind, gpu in entries}


@given(st.lists(st.just(FAT_BINARY) | st.binary(max_size=60)).map(b"".join))
def test_any_bytes_give_well_formed_gpu_code(data):
    assert all(code.startswith(("sm_", "compute_")) for code in gpu_code(data))
