"""Asking small wheels, on disk and on an index, what they need."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.lock.inquiry import ask
from builder.lock.requirement import Wanted
from builder.support.errors import BadInput, Unavailable
from tests.index import index_of, tensorflow, wheel

BALLAST = random.Random(0).randbytes(3 << 20)


@pytest.fixture
def ask_index(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def release_on(index, requirement):
        for name, value in index.settings.items():
            monkeypatch.setenv(name, value)
        return ask(requirement).release

    return release_on


def saved(folder, built_wheel):
    name, data = built_wheel
    (folder / name).write_bytes(data)
    return str(folder / name)


def test_ranges_spare_the_download_and_the_cache_spares_the_index(ask_index):
    with index_of(tensorflow("2.90.0", ballast=BALLAST)) as index:
        first = ask_index(index, "TensorFlow == 2.90.0")
        assert 0 < index.sent < len(BALLAST) / 10
    assert first.needs.cuda == "12.5"
    assert ask_index(index, "tensorflow==2.90.0") == first


def test_index_with_no_ranges_is_downloaded_from_once_and_a_damaged_cache_is_ignored(ask_index, tmp_path):
    with index_of(tensorflow("2.90.0", ballast=BALLAST), ranges=False) as index:
        for _ in range(2):
            index.sent = 0
            assert ask_index(index, "tensorflow==2.90.0").needs.cuda == "12.5"
            assert len(BALLAST) < index.sent < 2 * len(BALLAST)
            for path in tmp_path.rglob("*.json"):
                path.write_text("{")


def test_server_that_fails_in_the_middle_is_not_a_damaged_wheel(ask_index):
    with index_of(tensorflow("2.90.0")) as index:
        index.fails_after_bytes = 1
        with pytest.raises(Unavailable):
            ask_index(index, "tensorflow==2.90.0")


def test_range_takes_the_newest_that_is_neither_yanked_nor_a_candidate(ask_index):
    with index_of(*map(tensorflow, ["2.90.0", "2.90.1", "2.90.2", "2.91.0rc0"]), yanked=["2.90.2"]) as index:
        assert ask_index(index, "tensorflow>=2.90").version == "2.90.1"
        assert ask_index(index, "tensorflow==2.90.2").version == "2.90.2"


def test_local_wheel_of_pytorchs_own_index(tmp_path):
    files = {"torch/version.py": "cuda: Optional[str] = '11.8'\n", "torch/lib/libcudnn.so.8": ""}
    files["torch/include/ATen/cuda/CUDAConfig.h"] = '"arch=compute_86,code=sm_86;arch=compute_86,code=compute_86"'
    found = ask(saved(tmp_path, wheel("torch", "2.1.0+cu118", files))).release
    assert (found.needs.cuda, found.needs.cudnn, found.needs.libraries) == ("11.8", "8", ("libcudnn.so.8",))
    assert (found.needs.compute_capabilities, found.pythons) == (("sm_86", "compute_86"), ["3.12"])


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
    answer = ask(saved(tmp_path, cpu_wheel))
    assert (answer.release.needs, answer.gpu_build) == (None, gpu_build)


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
    with pytest.raises(BadInput) as refusal:
        ask(saved(tmp_path, bad))
    assert said in str(refusal.value)
    assert bad[0][:5] in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "said"),
    [("tensorflow=2.4", "not a requirement"), ("pytorch", "Did you mean torch?"), ("gone.whl", "there is no file")],
)
def test_wrong_requirement_gets_a_remedy(text, said):
    with pytest.raises(BadInput) as refusal:
        ask(text)
    assert said in str(refusal.value)
    assert refusal.value.fix


@given(
    st.lists(st.sampled_from(["jax", "torch", "[", "cuda13", "]", "==", "1.2", ".*", ";", "@"]) | st.text(max_size=2))
)
def test_any_text_is_a_requirement_or_an_error(pieces):
    try:
        assert Wanted.parse("".join(pieces)).key in ("jax", "torch")
    except BadInput as error:
        assert error.fix  # noqa: PT017
