"""What the workflows in .github/ may do."""

import re

import pytest
import yaml

from tests.command import ROOT

WORKFLOWS = {path.stem: yaml.load(path.read_text(), yaml.BaseLoader) for path in ROOT.glob(".github/workflows/*.yml")}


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
