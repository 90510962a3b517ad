"""The commands that feed CI."""

import subprocess

import pytest

from builder.catalog.images import catalog, find_one
from builder.host.network import NetworkSettings
from builder.lock.index import open_index
from builder.workflows.outdated import new_releases
from tests.command import TF28, TF214, copy_of
from tests.index import index_of, tensorflow

TF29 = "tf-2.9-cuda11.2"


@pytest.fixture
def matrix(cli):
    return lambda *arguments: [job["images"].split() for job in cli("matrix", *arguments).json["include"]]


def test_every_image_is_in_one_job_with_its_stack(matrix):
    jobs = matrix()
    assert sorted(name for job in jobs for name in job) == sorted(image.name for image in catalog())
    (ours,) = [job for job in jobs if TF28 in job]
    assert (TF29 in ours, TF214 in ours) == (True, False)


@pytest.mark.parametrize(
    ("changed", "affected"),
    [
        ("README.md", []),
        (f"images/{TF28}/image.portable.report.json", []),
        (f"images/{TF29}/notes with spaces.txt", [[TF29]]),
        ("images/stacks/cuda11.2.yaml", [[TF28, TF29]]),
        ("images/stacks/cuda11.25.yaml", []),
        ("dockerfiles.j2/install/with-apt", [[TF28, TF29], [TF214]]),
        ("builder/needs/compatibility.py", [[TF28, TF29], [TF214]]),
        ("builder/support/versions.py", [[TF28, TF29], [TF214]]),
    ],
)
def test_since_gives_only_what_a_change_affects(matrix, tmp_path, changed, affected):
    for name in (TF28, TF29, TF214):
        copy_of(name, tmp_path / "images" / name)
    git = "git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm."
    subprocess.run(git, shell=True, cwd=tmp_path, check=True)
    (tmp_path / changed).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / changed).write_text("changed")
    assert matrix("--since", "HEAD") == affected


def test_since_is_a_commit_and_never_an_option(cli, tmp_path):
    subprocess.run(["git", "init", "-q"], check=True)
    assert "fetch-depth" in cli("matrix", TF28, f"--since=--output={tmp_path}/x", status=2).stderr
    assert not (tmp_path / "x").exists()


def test_news_is_the_last_patch_of_each_later_series(monkeypatch):
    versions = ["2.7.9", "2.8.4", "2.8.5", "2.9.0", "2.9.1", "2.9.2", "2.10.0rc1"]
    with index_of(*map(tensorflow, versions), yanked=["2.9.2"]) as server:
        for name, value in server.settings.items():
            monkeypatch.setenv(name, value)
        with open_index(NetworkSettings.of_host()) as index:
            assert list(new_releases([find_one(TF28)], index)) == ["tensorflow==2.8.5", "tensorflow==2.9.1"]


@pytest.mark.parametrize(
    ("text", "status", "said"),
    [
        ("", 2, "no registry is named"),
        ('[tool.builder]\r\nregistry = "me:secret@ghcr.io/team"', 2, "'ghcr.io/team' is not a registry"),
        ("[tool.builder\n", 2, "pyproject.toml"),
        ('\ufeff[tool.builder]\nregistry = "GHCR.io/Team"', 3, "no Docker engine"),
    ],
)
def test_registry_comes_from_the_projects_settings(cli, tmp_path, text, status, said):
    (tmp_path / "pyproject.toml").write_text(text)
    assert said in cli("push", TF28, status=status).stderr
