"""Real work under `--gpus all`."""

from contextlib import suppress

import pytest

from builder.suites.execution import Execution
from builder.suites.inspection import Inspection
from builder.suites.package import PackageUnderTest
from builder.suites.plugin import Note
from builder.suites.probing import ProbeDied
from builder.suites.targets import NoGpu
from builder.suites.verdicts import Failure, skip


@pytest.mark.check("execution", "execution")
def test_work_on_the_gpu_matches_the_cpu(inspection: Inspection, target: PackageUnderTest, note: Note) -> None:
    execution = inspection.execution
    if not isinstance(execution, Execution | NoGpu):
        raise ProbeDied(f"the image does not start under --gpus {inspection.wishes.gpus}", str(execution))
    if isinstance(execution, NoGpu) or execution.why_it_cannot_run(target):
        reason = str(execution) if isinstance(execution, NoGpu) else execution.why_it_cannot_run(target)
        if inspection.wishes.require_gpu:
            raise ProbeDied(f"a GPU is required, but {reason}", "")
        skip(f"not run on a GPU: {reason}")

    performance, done = execution.performance(target), []
    if isinstance(performance.started, ProbeDied):
        raise performance.started
    for name in performance.results:
        with suppress(pytest.skip.Exception):
            try:
                performance.judge(name)
            except AssertionError as error:
                raise ProbeDied(f"{name} fails on the GPU", getattr(error, "log", str(error))) from None
            done.append(name)
    on = f"the {execution.gpus[0].name}" if execution.gpus else "the GPU"
    if execution.driver:
        on += f", driver {execution.driver},"
    note(f"{', '.join(done)} ran on {on} and match the CPU")


@pytest.mark.check("execution", "execution")
def test_each_piece_of_work_runs_on_the_gpu(
    inspection: Inspection, target: PackageUnderTest, gpu_work: str, note: Note
) -> None:
    execution = inspection.execution
    assert isinstance(execution, Execution)
    if reason := execution.why_it_cannot_run(target) or execution.known_faults(target).get(gpu_work):
        if gpu_work in target.required:
            raise Failure("gpu-too-new", f"{gpu_work} is required, but {reason}")
        skip(f"not run on a GPU: {reason}")
    note(execution.performance(target).judge(gpu_work))
