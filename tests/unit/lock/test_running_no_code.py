"""Locking runs a package's code only if the user asks for it."""

import io
import tarfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.lock.sdist import read_archive
from tests.command import builder
from tests.index import index_of, sdist, tensorflow, wheel
from tests.link_page import link_page_of

SPEC = "frameworks: {tensorflow: 2.18.0}\n"
# The backend is in the source, so that running it needs nothing from an index.
SOURCE = {
    "pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n',
    "setup.py": "setup(name='nosy', version='1', install_requires=['tqdm'] + ask_the_machine())",
    "backend.py": """
import os, pathlib
pathlib.Path(os.environ["TRACE"]).write_text(" ".join(os.environ))

def prepare_metadata_for_build_wheel(folder, config_settings=None):
    info = pathlib.Path(folder, "nosy-1.dist-info")
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\\nName: nosy\\nVersion: 1\\nRequires-Dist: six\\n")
    return info.name
""",
}


@pytest.fixture(scope="module")
def index():
    others = [wheel(name, "1", {}, tag="py3-none-any") for name in ("six", "tqdm")]
    others.append(wheel("user", "1", {}, ["computed>=0.9"], tag="py3-none-any"))
    with index_of(tensorflow("2.18.0"), sdist("nosy", "1", SOURCE), *others) as server:
        yield server


@pytest.fixture
def trace(monkeypatch, tmp_path):
    monkeypatch.setenv("TRACE", str(tmp_path / "ran"))
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "uv"))
    return tmp_path / "ran"


def names(lock):
    return {each["name"] for each in lock["added"]["wheels"]} - {"nosy"}


@pytest.mark.parametrize("kind", ["index", "repository", "archive", "required by a repository"])
def test_source_is_only_read(lock_here, repository, trace, kind):
    address, _ = repository(SOURCE)
    outer, _ = repository({"setup.py": f"setup(name='outer', version='1', install_requires=['nosy @ {address}'])"})
    with link_page_of(sdist("nosy", "1", SOURCE)) as server:
        lines = {"index": "nosy", "repository": address, "archive": f"{server.url}/files/nosy-1.tar.gz"}
        lock, said = lock_here(f"{SPEC}pip: ['{lines.get(kind, outer)}']")
    assert not trace.exists()
    assert names(lock) == {"tqdm"}
    assert "would tell all requirements of nosy" in said
    assert kind != "archive" or "#sha256=" in lock["added"]["sources"][0]


def test_source_that_computes_its_version_serves_any_range(lock_here, repository):
    address, commit = repository({"setup.py": "setup(name='computed', version=ask_git(), install_requires=['six'])"})
    lock, _ = lock_here(f"{SPEC}pip: [user, '{address}']")
    assert (names(lock), lock["added"]["sources"]) == ({"user", "six"}, [f"computed @ {address}@{commit}"])


def test_user_may_have_it_run(lock_here, trace, monkeypatch):
    monkeypatch.setenv("BUILDER_RUN_SETUP", "1")
    monkeypatch.setenv("HUB_TOKEN", "not for it")
    lock, said = lock_here(f"{SPEC}pip: [nosy]")
    assert "HUB_TOKEN" not in trace.read_text()
    assert (names(lock), "setup.py" in said) == ({"six"}, False)


def test_archive_writes_nothing_outside_and_makes_no_link(tmp_path):
    (tmp_path / "secret").write_text("six")
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name in (str(tmp_path / "written.py"), f"a/{'../' * 9}{tmp_path}/written.py", "a/a.egg-info/PKG-INFO"):
            archive.addfile(tarfile.TarInfo(name))
        link = tarfile.TarInfo("a/a.egg-info/requires.txt")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "secret")
        archive.addfile(link)
    assert read_archive(data).requires == ()
    assert not (tmp_path / "written.py").exists()


@given(st.integers(0, 600), st.binary(max_size=20))
def test_damaged_archive_tells_no_more_than_the_whole(cut, noise):
    _, data = sdist("nosy", "1", SOURCE)
    record = read_archive(io.BytesIO(data[:cut] + noise))
    assert not record.is_whole
    assert set(record.requires) <= {"tqdm"}


@pytest.mark.parametrize("command", ["list", "show", "render", "matrix"])
def test_command_that_only_reads_runs_nothing_even_then(index, tmp_path, trace, command):
    (tmp_path / "image.yaml").write_text(f"{SPEC}pip: [nosy]")
    said = builder(command, tmp_path, BUILDER_RUN_SETUP=1, **index.settings).stderr
    assert "would tell all requirements of nosy" in said
    assert not trace.exists()
