"""Real work under `--gpus all`."""

from typing import NoReturn

import pytest

from builder.catalog.report import REQUIRED_BUT
from builder.engine.container import CannotStart
from builder.suites.execution import Execution
from builder.suites.inspection import Inspection
from builder.suites.package import PackageUnderTest
from builder.suites.plugin import Note
from builder.suites.probing import ProbeDied
from builder.suites.targets import NoGpu
from builder.suites.verdicts import Failure, skip
from builder.suites.work import Performance


@pytest.mark.check("execution", "execution")
def test_work_on_the_gpu_matches_the_cpu(inspection: Inspection, package: PackageUnderTest, note: Note) -> None:
    execution = inspection.execution
    if isinstance(execution, CannotStart):
        raise ProbeDied(f"the image does not start under --gpus {inspection.options.gpus}", str(execution))
    if isinstance(execution, NoGpu):
        _end_without_a_gpu(inspection, str(execution))
    if reason := execution.why_it_cannot_run(package):
        _end_without_a_gpu(inspection, reason)

    performance = execution.performance(package)
    if isinstance(performance.started, Exception):
        raise performance.started
    proved = _judge_all(performance)
    where = f"the {execution.gpus[0].name}" if execution.gpus else "the GPU"
    if execution.driver:
        where += f", driver {execution.driver},"
    note(f"{', '.join(proved)} ran on {where} and match the CPU")


@pytest.mark.check("execution", "execution")
def test_each_piece_of_work_runs_on_the_gpu(
    inspection: Inspection, package: PackageUnderTest, gpu_work: str, note: Note
) -> None:
    execution = inspection.execution
    assert isinstance(execution, Execution)
    reason = execution.why_it_cannot_run(package) or execution.known_faults(package).get(gpu_work)
    if reason and gpu_work in package.required:
        raise Failure("gpu-too-new", f"{gpu_work} {REQUIRED_BUT} {reason}")
    if reason:
        skip(f"not run on a GPU: {reason}")
    note(execution.performance(package).judge(gpu_work))


@pytest.mark.check("execution", "execution")
def test_packages_without_a_framework_get_no_work(inspection: Inspection, frameworkless: object) -> None:
    _end_without_a_gpu(inspection, "builder has work for a GPU only in the frameworks")


def _end_without_a_gpu(inspection: Inspection, reason: str) -> NoReturn:
    if inspection.options.require_gpu:
        raise ProbeDied(f"a GPU {REQUIRED_BUT} {reason}", "")
    skip(f"not run on a GPU: {reason}")


def _judge_all(performance: Performance) -> list[str]:
    """Return the names of the computations that came out right. Fail at the first that did not."""
    proved = []
    for name in performance.results:
        try:
            performance.judge(name)
        except pytest.skip.Exception:
            continue
        except ProbeDied as death:
            raise ProbeDied(f"{name} fails on the GPU", death.log) from None
        except Failure as failure:
            raise ProbeDied(f"{name} fails on the GPU", str(failure)) from None
        proved.append(name)
    return proved
