"""`builder run` on hosts whose GPUs differ or do not all answer, through a stand-in NVML."""

from types import SimpleNamespace

import pytest

from builder.catalog.images import find_one
from builder.gpus.cuda import Device
from builder.gpus.fit import Software
from builder.suites import execution
from tests.command import builder

TORCH = "torch-2.8-cuda12.8"
DISPLAY_AND_WORK = "Quadro P620:6.1;NVIDIA GeForce RTX 4090:8.9"
THREE = ";".join(["Tesla T4:7.5"] * 3)
NO_ENGINE = "no Docker engine answers"


def run(settings, *arguments):
    """With no engine, a host that is accepted fails only afterwards."""
    return builder("run", TORCH, *arguments, status=3, DOCKER_HOST="unix:///nowhere", **settings).stderr


def test_display_card_beside_one_that_fits_is_no_refusal(nvml):
    said = run(nvml(DISPLAY_AND_WORK))
    assert NO_ENGINE in said
    assert "cannot run on the Quadro P620" in said
    assert "RTX 4090: `--gpus device=1`" in said


@pytest.mark.parametrize("selection", ["device=0", "1"])
def test_selecting_only_the_card_that_does_not_fit_names_the_one_that_does(nvml, selection):
    said = run(nvml(DISPLAY_AND_WORK), "--gpus", selection)
    assert NO_ENGINE not in said
    assert "`--gpus device=1`" in said


@pytest.mark.parametrize("lost", range(3))
def test_gpu_that_does_not_answer_hides_no_other(nvml, lost):
    settings, other = nvml(THREE) | {"STAND_IN_LOST": lost}, (lost + 1) % 3
    said = run(settings, "--gpus", f"device={other}")
    assert NO_ENGINE in said
    assert "does not answer" not in said
    assert f"no GPU to run on: GPU {lost} does not answer" in run(settings, "--gpus", f"device={lost}")


@pytest.mark.parametrize(
    ("capabilities", "reduces"), [(["8.9"], False), (["8.9", "8.9"], True), (["8.9", "6.1"], False)]
)
def test_all_reduce_needs_a_second_device_that_fits(monkeypatch, capabilities, reduces):
    lock = find_one(TORCH).current_lock()
    software = Software(lock.needs, lock.stack.cuda, lock.stack.cudnn, None, lock.stack.driver, {})
    monkeypatch.setattr(execution, "software_of", lambda target: software)
    gpus = tuple(Device("GPU", capability) for capability in capabilities)
    work = execution.Execution(None, gpus, "575.1").work(SimpleNamespace(work=["matmul", "all-reduce"]))
    assert ("all-reduce" in work) == reduces
