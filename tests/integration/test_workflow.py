"""Plays the `run` steps of the publishing workflow and of the action, in order, against a registry on loopback."""

import json
import subprocess
import sys

import pytest
import yaml

from tests.actions import play
from tests.command import ROOT, TF28, copy_of
from tests.servers import EveryTag, serve

pytestmark = pytest.mark.docker
WORKFLOW = yaml.safe_load((ROOT / ".github/workflows/images.yml").read_text())
TF29 = "tf-2.9-cuda11.2"


@pytest.mark.slow
def test_public_tag_moves_only_after_a_gpu_has_run_the_candidate(client, tf28, registry, tmp_path):
    def job(name, matrix=None):
        steps = [step | {"env": jobs[name].get("env", {}) | step.get("env", {})} for step in jobs[name]["steps"]]
        values = expressions | {f"matrix.{key}": value for key, value in (matrix or {}).items()}
        with serve(EveryTag) as hub:
            return play(
                steps, project, values, FLAVOR="portable", BUILDER_REGISTRY_MIRROR=hub.address, **registry.settings
            )

    jobs, project = WORKFLOW["jobs"], tmp_path / "project"
    # No earlier run is known. tests/unit/github/test_plan.py plays the step that looks for one.
    expressions = {"steps.last.outputs.commit": "", "github.run_id": "1", "strategy.job-index": "0"}
    expressions["github.workspace"] = str(project)
    expressions["vars.BUILDER_GPU_RUNNER && 'candidate' || 'not-run-on-gpu'"] = "candidate"
    for name in (TF28, TF29):
        copy_of(name, project / "images" / name)

    (stack,) = job("plan")["matrix"]["include"]
    job("build", stack)
    first, second = job("published")["matrix"]["include"]
    assert [tag.rpartition("-")[2] for tag in registry.tags()] == ["candidate"] * 2

    # Only the framework's layer and the configuration are the second image's own, and nothing was sent twice.
    ours, theirs = registry.layers(first["digest"]), registry.layers(second["digest"])
    assert ours[:-1] == theirs[:-1]
    assert len(registry.uploads()) == len(set(registry.uploads())) == len(ours) + 3

    try:
        with pytest.raises(subprocess.CalledProcessError, match="--require-gpu"):
            job("gpu", first)
    finally:
        client.images.remove(f"builder-ci-1-0:{TF28}-portable")
    with pytest.raises(subprocess.CalledProcessError, match="promote"):
        job("release", first)
    assert len(registry.tags()) == 2

    # No GPU is here, so the report is given the word that one would give it.
    report = json.loads((project / "report.json").read_text())
    (failed,) = [check for check in report["checks"] if check["status"] == "failed"]
    assert failed["id"] == "execution"
    failed["status"] = "passed"
    (project / "report.json").write_text(json.dumps(report))
    with pytest.raises(subprocess.CalledProcessError, match="promote"):
        job("release", second)
    job("release", first)
    assert registry.tags()[f"{TF28}-portable"] == first["digest"]
    assert f"{TF29}-portable" not in registry.tags()


def test_action_gates_an_image(tf28, tmp_path):
    check = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][-1]
    (tmp_path / "builder-action").symlink_to(sys.prefix)
    (folder := tmp_path / "repository").mkdir()
    inputs = {"inputs.image": tf28["tag"], "inputs.python": "", "inputs.require": "tensorrt", "inputs.junit": "a b.xml"}
    inputs["inputs.env"] = "A=b c\nD=e\n"
    inputs["inputs.timeout"] = "300"
    inputs |= {"inputs.gpu": "T4", "inputs.driver": "", "inputs.require-gpu == 'true' && 'yes' || ''": ""}
    with pytest.raises(subprocess.CalledProcessError) as failure:
        play([check], folder, inputs, RUNNER_TEMP=tmp_path)
    assert failure.value.returncode == 1
    assert 'failures="1"' in (folder / "a b.xml").read_text()
    assert "rehearsal" in (tmp_path / "summary.md").read_text()
