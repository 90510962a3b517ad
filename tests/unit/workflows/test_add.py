"""`builder add` in a user's folder, on releases that do not exist yet."""

import json

import pytest

from tests.command import builder
from tests.index import index_of, tensorflow, wheel

PYTORCH = [
    wheel("torch", "2.90.0", {"torch/version.py": "cuda = '13.7'"}, ["nvidia-cudnn-cu13==9.50.0.1"]),
    wheel("nvidia-cudnn-cu13", "9.50.0.1", {}),
    wheel("torchvision", "0.90.0", {}, ["torch==2.90.0"]),
    wheel("torchvision", "0.91.0", {}, ["torch==2.91.0"]),
    wheel("setuptools", "99", {}, tag="py3-none-any"),
]


@pytest.fixture(scope="module")
def settings():
    future = [tensorflow("2.90.0"), tensorflow("2.90.1", cudnn="9.8"), tensorflow("2.91.0", cuda="12.8")]
    with index_of(*future, tensorflow("2.92.0", cuda="14.0"), *PYTORCH) as index:
        yield index.settings


def add(folder, settings, *arguments):
    return json.loads(builder("add", *arguments, "--json", cwd=folder, **settings).stdout)


def files(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_new_release_becomes_an_image_that_every_command_finds(tmp_path, settings):
    name = add(tmp_path, settings, "tensorflow==2.90.0")["name"]
    assert name == "tf-2.90-cuda12.5"
    written = files(tmp_path)
    assert {path.rpartition("/")[2] for path in written} == {
        "image.yaml",
        "image.lock.json",
        "Dockerfile.nvidia",
        "Dockerfile.portable",
    }
    assert name in builder("list", cwd=tmp_path).stdout
    assert "libcudnn9-cuda-12=9.3.0.75-1" in builder("render", name, cwd=tmp_path).stdout
    builder("render", "--check", name, cwd=tmp_path)
    assert builder("lock", cwd=tmp_path, **settings).stdout == f"{name}: unchanged\n"
    assert not add(tmp_path, settings, "tensorflow==2.90.0")["new"]
    assert files(tmp_path) == written


def test_another_image_is_never_overwritten(tmp_path, settings):
    add(tmp_path, settings, "tensorflow==2.90.0")
    first = files(tmp_path)
    second = add(tmp_path, settings, "tensorflow==2.90.*")
    assert (second["name"], second["cudnn"]) == ("tf-2.90.1-cuda12.5", "9.10.2.21")
    error = builder(
        "add", "tensorflow==2.91.0", "--name", "tf-2.90-cuda12.5", status=2, cwd=tmp_path, **settings
    ).stderr
    assert "another image is named" in error
    assert first.items() <= files(tmp_path).items()


def test_cuda_12_with_no_stack_of_its_own_takes_the_next(tmp_path, settings):
    assert add(tmp_path, settings, "tensorflow==2.91.0")["cuda"] == "12.9"


def test_pytorch_on_a_new_minor_of_cuda_gets_its_own_torchvision(tmp_path, settings):
    dockerfile = builder("render", add(tmp_path, settings, "torch")["name"], cwd=tmp_path).stdout
    assert "torchvision==0.90.0@" in dockerfile
    assert "nvidia/cuda:13.3.0-base-" in dockerfile


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["tensorflow==2.92.0"], "needs CUDA 14.0"),
        (["tensorflow==2.90.5"], "Nearest: 2.90.0, 2.90.1, 2.91.0"),
        (["tensorflow==2.90.0", "--python", "3.12.1"], "--python 3.10"),
        (["tensorflow==2.90.0", "--as-of", "yesterday"], "--as-of 2022-12-31"),
        (["tensorflow==2.90.0", "--name", "../up"], "cannot be an image's name"),
        (["torch", "--cudnn", "8"], "Use --cudnn 9.50.0.1"),
    ],
)
def test_refusal_writes_nothing(tmp_path, settings, arguments, said):
    assert said in builder("add", *arguments, status=2, cwd=tmp_path, **settings).stderr
    assert not list(tmp_path.iterdir())
