"""Plays the steps of images.yml that choose what to build, on three commits, with a fake of `gh`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.command import ROOT, TF28, TF214, copy_of

PLAN = yaml.safe_load((ROOT / ".github/workflows/images.yml").read_text())["jobs"]["plan"]
STEPS = {step["id"]: step for step in PLAN["steps"] if "id" in step}
TF29 = "tf-2.9-cuda11.2"
FAKE_GH = '#!/bin/sh\necho "$*" >"$0.arguments"\necho "$GH_ANSWER"\nexit "$GH_STATUS"\n'


class Repository:
    """The second commit changes one image, and the third another."""

    def __init__(self, folder):
        self.folder, self.tree = folder, folder / "tree"
        for name in (TF28, TF29, TF214):
            copy_of(name, self.tree / "images" / name)
        self.git("init", "-q")
        self.commits = [self.commit(name) for name in (TF28, TF29, TF214)]
        (folder / "gh").write_text(FAKE_GH)
        (folder / "gh").chmod(0o755)

    def git(self, *arguments):
        command = ["git", "-c", "user.name=tests", "-c", "user.email=tests@invalid", *arguments]
        return subprocess.check_output(command, cwd=self.tree, text=True).strip()

    def commit(self, image):
        (self.tree / "images" / image / "notes.txt").write_text("changed")
        self.git("add", ".")
        self.git("commit", "-qm", image)
        return self.git("rev-parse", "HEAD")

    def play(self, step, **variables):
        output = self.folder / "output"
        output.write_text("")
        path = os.pathsep.join([str(self.folder), str(Path(sys.executable).parent), os.environ["PATH"]])
        environment = os.environ | {"PATH": path, "GITHUB_OUTPUT": str(output)} | variables
        subprocess.run(["bash", "-e", "-c", STEPS[step]["run"]], cwd=self.tree, env=environment, check=True)
        return dict(line.split("=", 1) for line in output.read_text().splitlines())

    def since(self, last_success, **variables):
        usual = {"GITHUB_EVENT_NAME": "push", "GITHUB_RUN_ATTEMPT": "1", "GH_STATUS": "0"}
        return self.play("last", GH_ANSWER=last_success, **(usual | variables)).get("commit", "")

    def planned(self, since):
        assert STEPS["plan"]["env"] == {"SINCE": "${{ steps.last.outputs.commit }}"}
        jobs = json.loads(self.play("plan", SINCE=since)["matrix"])["include"]
        return {name for job in jobs for name in job["images"].split()}


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path)


def test_push_whose_run_was_cancelled_or_failed_is_built_by_the_next(repository):
    assert repository.planned(repository.since(repository.commits[0])) == {TF29, TF214}
    # A fork's pull request can come from a branch named main, and can bring an images.yml of its own.
    assert "--branch main --event push --status success" in (repository.folder / "gh.arguments").read_text()
    assert PLAN["permissions"]["actions"] == "read"


def test_what_the_last_run_published_is_not_built_again(repository):
    assert repository.planned(repository.since(repository.commits[1])) == {TF214}


def test_everything_is_built_if_the_commit_is_gone_after_a_force_push(repository):
    assert repository.planned(repository.since("f" * 40)) == {TF28, TF29, TF214}


def test_nothing_is_compared_on_the_first_run_by_hand_or_if_github_does_not_answer(repository):
    assert repository.since("") == ""
    assert repository.since(repository.commits[0], GITHUB_EVENT_NAME="workflow_dispatch") == ""
    assert repository.since(repository.commits[0], GH_STATUS="1") == ""


def test_nothing_is_compared_with_a_commit_that_a_force_push_took_off_main(repository):
    repository.git("reset", "-q", "--hard", repository.commits[1])
    assert repository.since(repository.commits[2]) == ""


def test_repeating_an_old_run_moves_no_tag_back(repository):
    repository.git("checkout", "-q", repository.commits[1])
    assert repository.planned(repository.since(repository.commits[2], GITHUB_RUN_ATTEMPT="2")) == set()
