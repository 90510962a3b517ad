"""Starting CUDA in a child process, for which a script stands in."""

import json
from types import SimpleNamespace

import pytest

from builder.gpus import cuda
from builder.gpus.cuda import CudaStart, Device
from builder.probes.__main__ import MARK


@pytest.fixture
def start_with(monkeypatch, tmp_path):
    def start(script):
        child = tmp_path / "python"
        child.write_text(f"#!/bin/sh\n{script}\n")
        child.chmod(0o755)
        monkeypatch.setattr(cuda, "sys", SimpleNamespace(executable=str(child)))
        return CudaStart.on_host()

    return start


def test_answer_is_found_among_whatever_the_driver_prints(start_with):
    answer = {"devices": [{"name": "T4", "capability": "7.5"}], "error": None, "message": None}
    started = start_with(f"printf '\\377\\n'; echo '{MARK}{json.dumps(answer)}'")
    assert started == CudaStart(devices=(Device("T4", "7.5"),))


def test_driver_that_ends_the_child_is_a_crash(start_with):
    started = start_with("exit 134")
    assert started.has_crashed
    assert "134" in started.message


def test_driver_that_hangs_is_given_up_on(start_with, monkeypatch):
    monkeypatch.setattr(cuda, "PATIENCE_SECONDS", 0.2)
    started = start_with("exec sleep 60")
    assert started.has_crashed
    assert "0.2" in started.message
