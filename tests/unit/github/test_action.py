"""The steps of the action. That which needs an image is among the integration tests."""

import subprocess
import sys

import pytest
import yaml

from tests.actions import play
from tests.command import ROOT

DOCKERFILE = """\
ARG CUDA=12.4.1 SYSTEM=none
FROM nvidia/cuda:$CUDA-base-$SYSTEM AS first
FROM scratch
"""


@pytest.fixture
def action(tmp_path):
    steps = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
    [step] = [each for each in steps if each["name"] == "Lint"]
    (tmp_path / "builder-action").symlink_to(sys.prefix)
    (folder := tmp_path / "repository").mkdir()
    (folder / "my Dockerfile").write_text(DOCKERFILE)

    def run(given):
        inputs = dict.fromkeys(["build-args", "target", "gpu", "driver"], "") | {"dockerfile": "my Dockerfile"} | given
        play([step], folder, {f"inputs.{name}": value for name, value in inputs.items()}, RUNNER_TEMP=tmp_path)

    return run


def test_sound_dockerfile_passes(action, capfd):
    action({})
    assert "0 errors" in capfd.readouterr().out


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"build-args": "SYSTEM=ubuntu20.04\n\nCUDA=11.3.0\n"}, "base-image-deleted"),
        ({"build-args": "SYSTEM=ubuntu22.04", "gpu": "Tesla K80"}, "gpu-too-old"),
    ],
)
def test_fault_fails_the_step_with_an_annotation(action, capfd, inputs, cause):
    with pytest.raises(subprocess.CalledProcessError) as failure:
        action(inputs | {"target": "first"})
    assert failure.value.returncode == 1
    assert f"::error file=my Dockerfile,line=2,title={cause}::" in capfd.readouterr().out


def test_timeout_reaches_the_checks(tmp_path, capfd):
    step = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][-1]
    (tmp_path / "builder-action").symlink_to(sys.prefix)
    (folder := tmp_path / "repository").mkdir()
    inputs = {value.strip("${} "): "" for value in step["env"].values()} | {"inputs.timeout": "soon"}
    with pytest.raises(subprocess.CalledProcessError):
        play([step], folder, inputs, RUNNER_TEMP=tmp_path)
    assert "'--timeout': 'soon'" in capfd.readouterr().err
