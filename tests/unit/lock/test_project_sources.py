"""Pages of links, overrides, local packages and source archives, against servers on loopback."""

import hashlib
import io
import json

import pytest

from builder.lock.sdist import read_archive
from tests.command import builder
from tests.index import index_of, sdist, tensorflow, wheel
from tests.link_page import link_page_of

PURE = "py3-none-any"
NEEDS_TORCH = "import torch\n"


@pytest.fixture(scope="module")
def index():
    # The backend is in the archive, so that building it needs nothing from the index.
    backend = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    files = {"pyproject.toml": backend, "backend.py": NEEDS_TORCH, "fast.egg-info/requires.txt": "six\n"}
    with index_of(
        tensorflow("2.18.0"),
        wheel("tool", "1", {}, ["six<2"], PURE),
        wheel("six", "1", {}, tag=PURE),
        wheel("six", "2", {}, tag=PURE),
        wheel("nvidia-cudnn-cu12", "8.9.7.29", {}, ["nvidia-cublas-cu12"], PURE),
        wheel("nvidia-cublas-cu12", "12.9.1.4", {}, tag=PURE),
        sdist("fast", "1", files),
    ) as server:
        yield server


@pytest.fixture
def lock(index, tmp_path):
    def run(additions):
        (tmp_path / "image.yaml").write_text(f"frameworks: {{tensorflow: 2.18.0}}\n{additions}")
        builder("lock", tmp_path, **index.settings)
        return json.loads((tmp_path / "image.lock.json").read_text())

    return run


def versions(lock):
    return {each["name"]: each["version"] for each in lock["added"].get("wheels", [])}


def test_file_on_a_page_is_hashed_and_the_page_is_in_the_dockerfile_but_not_the_lock(lock, index, tmp_path):
    name, data = wheel("scatter", "2.1+pt113", {})
    with link_page_of((name, data)) as server:
        locked = lock(f"pip: [scatter]\nfind_links: {server.page}")
    assert locked["added"]["wheels"] == [
        {"name": "scatter", "version": "2.1+pt113", "sha256": hashlib.sha256(data).hexdigest()}
    ]
    assert server.address not in json.dumps(locked)
    assert f'ARG PIP_FIND_LINKS="{server.page}"' in (tmp_path / "Dockerfile.portable").read_text()
    builder("render", "--check", tmp_path, **index.settings)


def test_override_replaces_what_a_package_requires(lock):
    assert versions(lock("pip: [tool]")) == {"six": "1", "tool": "1"}
    assert versions(lock("pip: [tool]\noverrides: [six==2]")) == {"six": "2", "tool": "1"}


def test_local_package_is_never_asked_of_the_index_and_its_new_version_outdates_the_lock(lock, index, tmp_path):
    manifest = tmp_path / "libs/six/pyproject.toml"
    manifest.parent.mkdir(parents=True)
    manifest.write_text('[project]\nname = "six"\nversion = "0.1"')
    index.seen.clear()
    locked = lock("pip: [tool]\nlocal: [libs/six]")
    assert versions(locked) == {"tool": "1"}
    assert not [path for path in index.seen if "six" in path]
    assert '["local/1", "/workspace/libs/six"]' in (tmp_path / "Dockerfile.nvidia").read_text()

    builder("render", "--check", tmp_path, **index.settings)
    manifest.write_text('[project]\nname = "six"\nversion = "0.2"')
    builder("render", "--check", tmp_path, status=1, **index.settings)


def test_cudnn_of_another_major_is_installed_apart_and_hides_none_of_the_images(lock, index, tmp_path):
    libraries = lock("libraries: [nvidia-cudnn-cu12==8.*]")["added"]["libraries"]
    assert [(each["name"], each["version"]) for each in libraries] == [("nvidia-cudnn-cu12", "8.9.7.29")]
    assert "INSTALL_INTO=/opt/libraries" in (tmp_path / "Dockerfile.nvidia").read_text()
    for line, said in {"nvidia-cublas-cu12": "has libcublas.so.12 already", "six": "under `pip`"}.items():
        (tmp_path / "image.yaml").write_text(f"frameworks: {{tensorflow: 2.18.0}}\nlibraries: [{line}]")
        assert said in builder("lock", tmp_path, status=2, **index.settings).stderr


def test_source_archive_that_cannot_run_here_is_locked_by_its_own_record(lock):
    assert versions(lock("pip: [fast]")) == {"fast": "1", "six": "2"}


@pytest.mark.parametrize(
    ("files", "requires"),
    [
        ({"PKG-INFO": "Name: a\nRequires-Dist: b>1\n", "a.egg-info/requires.txt": "c"}, ("b>1",)),
        (
            {"src/a.egg-info/requires.txt": "b\n\n[:os_name=='nt']\nc\n[gpu]\nd\n", "src/a.egg-info/PKG-INFO": ""},
            ("b", "c ; (os_name=='nt')", "d ; extra == 'gpu'"),
        ),
        ({"PKG-INFO": "Name: a\n", "a.egg-info/PKG-INFO": "Name: a\n"}, ()),
        (
            {"PKG-INFO": "Name: a\n", "setup.py": "setup(install_requires=['b'], extras_require={'x': ['c']})"},
            ("b", "c ; (extra == 'x')"),
        ),
    ],
)
def test_requirements_of_a_source_archive_are_those_that_it_records(files, requires):
    _, data = sdist("a", "1", files)
    assert read_archive(io.BytesIO(data)).requires == requires
