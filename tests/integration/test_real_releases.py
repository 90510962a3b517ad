"""`builder needs` and `builder add` against the real package index."""

import json

import pytest

from tests.command import builder


@pytest.mark.parametrize(
    ("requirement", "cuda", "cudnn", "tensorrt", "library", "code"),
    [
        ("tensorflow-gpu==1.14.0", "10.0", "7", None, "libcublas.so.10.0", "compute_70"),
        ("tensorflow==2.2.3", "10.1", "7", "6.0.1", "libcublas.so.10", "sm_37"),
        ("tensorflow==2.4.4", "11.0", "8", "7.1.3", "libcusolver.so.10", "compute_80"),
        ("tensorflow==2.16.2", "12.3", "8", "8.6.1", "libnvinfer.so.8.6.1", "compute_90"),
        ("tensorflow==2.22.0", "12.5", "9", None, "libnccl.so.2", "sm_89"),
        ("torch==1.4.0", "10.1", "7", None, "libcudart-1b201d85.so.10.1", "compute_37"),
        ("torch==2.16.0", "13.2", "9", None, "libcufft.so.12", "sm_120"),
        ("jax[cuda13]==0.8.3", "13.0", "9", None, "libcublas.so.13", "sm_120"),
        ("jax==0.4.25", "12.3", "8", None, "libcudnn.so.8", "sm_80"),
        ("onnxruntime-gpu==1.14.1", "11.6", "8", "8.5", "libcurand.so.10", "sm_80"),
    ],
)
def test_needs_are_read_from_the_wheel(requirement, cuda, cudnn, tensorrt, library, code):
    found = json.loads(builder("needs", requirement, "--json").stdout)
    assert (found["gpu"], found["cuda"], found["cudnn"], found["tensorrt"]) == (True, cuda, cudnn, tensorrt)
    assert library in found["libraries"]
    assert code in found["compute_capabilities"]


def test_tensorflow_1_15_5_is_for_the_cpu():
    assert "CPU only. The GPU build is tensorflow-gpu==1.15.5" in builder("needs", "tensorflow==1.15.5").stdout


@pytest.mark.parametrize(
    ("option", "said"),
    [
        ("--cuda=11.2", ["built for CUDA 11.0", "nearest release on CUDA 11.2 is 2.5.3", "Use --cuda 11.0"]),
        ("--python=3.11", ["wheels for 3.7, 3.8", "nearest release for Python 3.11 is 2.12.0", "Use --python 3.8"]),
    ],
)
def test_impossible_request_gets_the_reason_and_the_nearest(tmp_path, option, said):
    error = builder("add", "tensorflow==2.4.4", option, status=2, cwd=tmp_path).stderr
    assert [words for words in said if words not in error] == []
    assert not list(tmp_path.iterdir())


def test_early_jax_gets_the_cudnn_that_it_loads_and_a_sound_ptxas(tmp_path):
    added = json.loads(builder("add", "jax==0.4.23", "--as-of=2024-06-01", "--json", cwd=tmp_path).stdout)
    assert added["cudnn"].startswith("8.9.")
    added = json.loads(builder("add", "jax==0.4.23", "--json", cwd=tmp_path).stdout)
    assert "nvidia-cuda-nvcc-cu12==12.3.52@" in builder("render", added["name"], cwd=tmp_path).stdout
