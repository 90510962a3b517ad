from types import SimpleNamespace

import pytest

from builder.catalog.images import find_one
from builder.gpus.cuda import Device
from builder.gpus.software import Software
from builder.suites import execution

TORCH = "torch-2.8-cuda12.8"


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
