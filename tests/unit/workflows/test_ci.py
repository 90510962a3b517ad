"""What feeds the workflows, and what they may do."""

import json
import re
import subprocess

import pytest
import yaml

from builder.catalog.images import catalog, find_one
from builder.host.network import NetworkSettings
from builder.lock.index import open_index
from builder.workflows.outdated import new_releases
from tests.command import ROOT, TF28, TF214, builder, copy_of
from tests.index import index_of, tensorflow
from tests.servers import EveryTag, serve

WORKFLOWS = {path.stem: yaml.load(path.read_text(), yaml.BaseLoader) for path in ROOT.glob(".github/workflows/*.yml")}
TF29 = "tf-2.9-cuda11.2"


def matrix(*arguments, **options):
    return [job["images"].split() for job in json.loads(builder("matrix", *arguments, **options).stdout)["include"]]


def test_every_image_is_in_one_job_with_its_stack():
    jobs = matrix(cwd=ROOT)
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
        ("dockerfiles.j2/install/with-apt", [[TF28, TF29], [TF214]]),
    ],
)
def test_since_gives_only_what_a_change_affects(tmp_path, changed, affected):
    for name in (TF28, TF29, TF214):
        copy_of(name, tmp_path / "images" / name)
    git = "git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm."
    subprocess.run(git, shell=True, cwd=tmp_path, check=True)
    (tmp_path / changed).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / changed).write_text("changed")
    assert matrix("--since", "HEAD", cwd=tmp_path) == affected


def test_since_is_a_commit_and_never_an_option(tmp_path):
    assert "fetch-depth" in builder("matrix", f"--since=--output={tmp_path}/x", cwd=ROOT, status=2).stderr
    assert not list(tmp_path.iterdir())


def test_news_is_the_last_patch_of_each_later_series(monkeypatch):
    versions = ["2.7.9", "2.8.4", "2.8.5", "2.9.0", "2.9.1", "2.9.2", "2.10.0rc1"]
    with index_of(*map(tensorflow, versions), yanked=["2.9.2"]) as server:
        for name, value in server.settings.items():
            monkeypatch.setenv(name, value)
        with open_index(NetworkSettings.of_host()) as index:
            assert list(new_releases([find_one(TF28)], index)) == ["tensorflow==2.8.5", "tensorflow==2.9.1"]


def test_outdated_names_a_lost_pin(tmp_path):
    copy_of(TF28, tmp_path / "images/mine", lambda lock: lock["wheels"][0].update(sha256="0" * 64))
    with serve(EveryTag) as hub:
        arguments = ["outdated", "--flavor", "portable", "--markdown", "found.md"]
        builder(*arguments, cwd=tmp_path, BUILDER_REGISTRY_MIRROR=hub.address)
    assert "`mine` has lost `absl-py==1.3.0" in (tmp_path / "found.md").read_text()
    assert "New release: `tensorflow==2.9.3`" in (tmp_path / "found.md").read_text()


@pytest.mark.parametrize(
    ("text", "status", "said"),
    [
        ("", 2, "no registry is named"),
        ('[tool.builder]\r\nregistry = "me:secret@ghcr.io/team"', 2, "'ghcr.io/team' is not a registry"),
        ("[tool.builder\n", 2, "pyproject.toml"),
        ('\ufeff[tool.builder]\nregistry = "GHCR.io/Team"', 3, "no Docker engine"),
    ],
)
def test_registry_comes_from_the_projects_settings(tmp_path, text, status, said):
    (tmp_path / "pyproject.toml").write_text(text)
    assert said in builder("push", TF28, cwd=tmp_path, status=status, DOCKER_HOST=f"unix://{tmp_path}/none").stderr


@pytest.mark.parametrize("name", WORKFLOWS)
def test_a_forks_code_reaches_no_secret_and_no_runner_of_ours(name):
    workflow = WORKFLOWS[name]
    assert set(workflow["on"]) <= {"push", "pull_request", "schedule", "workflow_dispatch"}
    assert "write" not in str(workflow["permissions"])
    for job in workflow["jobs"].values():
        assert not [step for step in job["steps"] if "${{" in step.get("run", "")]
        if "pull_request" in workflow["on"]:
            assert job["runs-on"].startswith("ubuntu-")
            assert not re.search(r"secrets\.|github\.token|'write'", str(job))


def test_gpu_runner_can_only_read_and_is_not_waited_for_where_there_is_none():
    job = WORKFLOWS["images"]["jobs"]["gpu"]
    assert set(job["permissions"].values()) == {"read"}
    assert "&& vars.BUILDER_GPU_RUNNER &&" in job["if"]


def test_only_the_gpu_job_moves_the_login_where_attestations_would_not_find_it():
    workflow = WORKFLOWS["images"]
    assert "DOCKER_CONFIG" not in workflow["env"]
    assert [name for name, job in workflow["jobs"].items() if "DOCKER_CONFIG" in str(job)] == ["gpu"]
    assert [name for name, job in workflow["jobs"].items() if "push-to-registry" in str(job)] == ["release"]


@pytest.mark.parametrize("name", WORKFLOWS)
def test_actions_of_others_are_pinned_by_commit_with_their_tag_beside_it(name):
    used = re.findall(r"uses: (?!\./)(.*)", (ROOT / f".github/workflows/{name}.yml").read_text())
    assert used
    assert not [each for each in used if not re.fullmatch(r"[\w/-]+@[0-9a-f]{40} # v\d+\.\d+\.\d+", each)]


def test_an_outdated_report_blocks_only_a_release():
    (job,) = [job for each in WORKFLOWS.values() for job in each["jobs"].values() if "report --check" in str(job)]
    assert job["if"] == "github.event_name == 'push' && startsWith(github.ref, 'refs/tags/v')"
    assert job in WORKFLOWS["ci"]["jobs"].values()
    assert WORKFLOWS["ci"]["on"]["push"]["tags"] == ["v*"]
