"""Locks against the real package index."""

import json
import re
import shutil

import pytest

from builder.catalog.images import catalog
from builder.host.network import NetworkSettings
from builder.lock.python import solve
from tests.command import ROOT, TF28, TF214, builder, copy_of

pytestmark = pytest.mark.network


def spec(tmp_path, text):
    (tmp_path / "image.yaml").write_text(text)
    return tmp_path


@pytest.mark.parametrize("name", [TF28, TF214, "torch-2.4-cuda12.1", "jax-0.6-cuda12.9"])
def test_committed_lock_is_what_its_spec_resolves_to(tmp_path, name):
    committed = ROOT / "images" / name
    builder("lock", spec(tmp_path, (committed / "image.yaml").read_text()))
    assert (tmp_path / "image.lock.json").read_bytes() == (committed / "image.lock.json").read_bytes()


def test_spec_chooses_python_and_goes_without_tensorrt(tmp_path):
    folder = spec(tmp_path, "frameworks:\n  tensorflow: 2.8.4\npython: 3.7\ntensorrt: false\n")
    dockerfile = builder("render", folder).stdout
    assert "linux-64/python-3.7." in dockerfile
    assert "numpy==1.21.6@" in dockerfile
    assert "libnvinfer" not in dockerfile

    spec(tmp_path, "frameworks:\n  tensorflow: 2.8.4\npython: 3.10\n")
    assert "image.lock.json" in builder("render", "--check", folder, status=1).stderr
    assert json.loads(builder("show", folder, "--json").stdout)["python"] == "3.10"


@pytest.mark.parametrize(
    ("text", "line", "remedy"),
    [
        ("2.8.4\npython: 3.11", 3, 'Write `python: "3.10"`'),
        ("2.8.4\npython: 3.1", 3, 'Write `python: "3.10"`'),
        ("2.8.4\ncuda: 11.8", 3, "built for CUDA 11.2"),
        ("2.8.4\n\ncudnn: 9.1", 4, 'Write `cudnn: "8.1.0.77"`'),
        ("2.8.4\n  torch: 2.4.1", 1, "disagree on libcudart"),
        ("2.8.9", 2, "Nearest: 2.8.3, 2.8.4, 2.9.0"),
        ("2.8.4\nas_of: 2020-01-01", 3, "Choose another Python or date"),
    ],
)
def test_impossible_spec_gets_file_line_and_remedy(tmp_path, text, line, remedy):
    error = builder("lock", spec(tmp_path, f"frameworks:\n  tensorflow: {text}\n"), status=2).stderr
    assert f"{tmp_path}/image.yaml:{line}  " in error
    assert remedy in error
    assert [path.name for path in tmp_path.iterdir()] == ["image.yaml"]


@pytest.mark.parametrize(("version", "build"), [("3.12", "_cpython"), ("3.14", "_cp314.")])
def test_python_with_no_shared_pins_is_solved(version, build):
    files = [package.file for package in solve(version, NetworkSettings.of_host()).packages]
    assert [file for file in files if file.startswith(f"linux-64/python-{version}.") and build in file]
    assert [file for file in files if file.startswith("noarch/pip-")]


def test_dockerfile_of_the_users_is_not_overwritten(tmp_path):
    (tmp_path / "Dockerfile.nvidia").write_text("FROM mine\n")
    assert "in the way" in builder("lock", spec(tmp_path, "frameworks: {tensorflow: 2.8.4}"), status=2).stderr
    assert (tmp_path / "Dockerfile.nvidia").read_text() == "FROM mine\n"


def test_lock_shows_what_changed(tmp_path):
    def older_six(lock):
        next(wheel for wheel in lock["wheels"] if wheel["name"] == "six")["version"] = "1.0"

    folder = copy_of(TF28, tmp_path / "mine", older_six)
    assert re.search(r'- +"version": "1.0",\n +\+ +"version": "1.16.0"', builder("lock", folder).stdout)
    assert builder("lock", folder).stdout == "mine: unchanged\n"


@pytest.mark.slow
def test_whole_catalog_resolves_to_its_committed_locks(tmp_path):
    shutil.copytree(ROOT / "images", tmp_path / "images")
    results = json.loads(builder("lock", "--json", cwd=tmp_path).stdout)
    assert len(results) == len(catalog())
    assert not [result["name"] for result in results if result["changed"]]


@pytest.mark.network
@pytest.mark.parametrize(
    ("pip", "left_out"), [("tqdm", ["gcc", "triton"]), ("liger-kernel==0.3.0", []), ("bitsandbytes", [])]
)
def test_slim_image_keeps_what_an_added_package_may_use(tmp_path, pip, left_out):
    (tmp_path / "image.yaml").write_text(f"extends: torch-2.4-cuda12.1\nslim: true\npip: [{pip}]\n")
    assert json.loads(builder("show", tmp_path, "--json").stdout)["lock"]["left_out"] == left_out
