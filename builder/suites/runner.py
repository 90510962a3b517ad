"""Runs the suites in this process and gathers a report."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from unittest.mock import patch

import pytest

from builder.catalog.report import TIMED_OUT, Check, NamedFit, Report
from builder.diagnose.explain import explain_text
from builder.gpus.fit import Fit
from builder.gpus.named import NamedMachine
from builder.suites import plugin
from builder.suites.access import Access
from builder.suites.backend import TimedOut
from builder.suites.cases import check_id
from builder.suites.execution import Execution
from builder.suites.inspection import CheckOptions, Inspection, inspect
from builder.suites.probing import ProbeDied
from builder.suites.targets import CheckTarget
from builder.suites.verdicts import Failure, OptionalMissing

OnCheck = Callable[[Check], None]

# Nothing in the user's folder or environment may change which checks run.
PYTEST_ARGUMENTS = (
    "-c", os.devnull,
    f"--rootdir={Path(__file__).parent}",
    "--noconftest",
    "--disable-plugin-autoload",
    "--assert=plain",
    "--capture=no",
    "--import-mode=importlib",
    "-p", "no:cacheprovider",
    "-p", "no:terminal",
)  # fmt: skip
# A container without a GPU has no driver, and that is not why a probe died.
CAUSES_OF_HAVING_NO_GPU = ("driver-missing", "driver-too-old", "gpu-hidden")


def run_suites(target: CheckTarget, options: CheckOptions, on_check: OnCheck = lambda check: None) -> Report:
    """Check an image or an environment. `on_check` is called with each check as it ends."""
    with inspect(target, options) as inspection:
        return run_on(inspection, on_check)


def run_on(inspection: Inspection, on_check: OnCheck = lambda check: None) -> Report:
    """Check a target that is already open."""
    recorder = _Recorder(inspection, Access(inspection.prober), on_check)
    with patch.dict(os.environ, PYTEST_ADDOPTS="", PYTEST_PLUGINS=""):
        status = pytest.main([*PYTEST_ARGUMENTS, *plugin.suite_paths()], plugins=[plugin, recorder])
    if recorder.error:
        raise recorder.error
    if status == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        raise RuntimeError(f"pytest ended with {status!r}")
    return _report(inspection, recorder.checks)


def _report(inspection: Inspection, checks: list[Check]) -> Report:
    image = inspection.target.image
    report = Report(
        image_id=image.id if image else None,
        python=inspection.prober.python,
        frameworks={installed.key: installed.version for installed in inspection.installed},
        driver=None,
        gpus=(),
        checks=tuple(checks),
        packages=_versions_of_packages(inspection),
        fits=tuple(_fit_on(inspection, machine) for machine in inspection.options.machines),
    )
    with suppress(TimedOut):
        report = replace(report, package_code=inspection.predictor.package_code)
    if isinstance(execution := inspection.execution, Execution):
        return replace(report, driver=execution.driver, gpus=execution.gpus)
    return report


def _versions_of_packages(inspection: Inspection) -> dict[str, str]:
    frameworks = {each.distribution.name: each.version for each in inspection.installed if each.is_gpu_build}
    return frameworks | {subject.package.name: subject.package.version for subject in inspection.subjects}


def _fit_on(inspection: Inspection, machine: NamedMachine) -> NamedFit:
    fit = inspection.fits.get(machine, Fit("unknown", "its check did not finish"))
    return NamedFit(machine.gpu, machine.driver, fit.runs, fit.with_caveats)


@dataclass(eq=False)
class _Recorder:
    """The pytest plugin that hands the inspection to the suites, and turns each test into a check."""

    inspection: Inspection
    access: Access
    on_check: OnCheck
    checks: list[Check] = field(default_factory=list)
    error: BaseException | None = None
    """Trouble with the harness or the engine, which is no verdict on the image."""

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        session.config.stash[plugin.INSPECTION] = self.inspection

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> bool:
        self.error = excinfo.value
        return True

    def pytest_exception_interact(self, node: pytest.Item | pytest.Collector, call: pytest.CallInfo[object]) -> None:
        if not call.excinfo:
            return
        if isinstance(node, pytest.Collector) or not call.excinfo.errisinstance((AssertionError, TimedOut)):
            self.error = call.excinfo.value
            node.session.shouldstop = True

    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        error = call.excinfo.value if call.excinfo else None
        # A test's setup and teardown are reported too, and count only if they go wrong.
        if call.when == "call" or error is not None:
            check = self.access.explained(_check_of(item, error))
            self.checks.append(check)
            self.on_check(check)


def _check_of(item: pytest.Item, error: BaseException | None) -> Check:
    """Return the verdict of a test that ended with this error, or with none."""
    name, proof = next(item.iter_markers("check")).args
    case = item.callspec.id if hasattr(item, "callspec") else ""
    identifier = check_id(name, case)
    match error:
        case None:
            detail = dict(item.user_properties)["detail"]
            return Check(identifier, "passed", str(detail), proof)
        case OptionalMissing():
            return Check(identifier, "skipped", str(error), proof, error.cause, warning=True)
        case pytest.skip.Exception():
            return Check(identifier, "skipped", str(error), proof)
        case Failure():
            return Check(identifier, "failed", str(error), proof, error.cause)
        case TimedOut():
            detail = "\n".join([f"{error.summary}. {error.fix}", *error.details])
            return Check(identifier, "skipped", detail, proof, TIMED_OUT)
        case ProbeDied():
            return _with_cause_from_log(Check(identifier, "failed", str(error), proof), error.log)
        case _:
            return Check(identifier, "failed", str(error), proof)


def _with_cause_from_log(check: Check, log: str) -> Check:
    """Return the check with the first error that `builder explain` finds in a dead probe's log."""
    ignored = () if check.proof == "execution" else CAUSES_OF_HAVING_NO_GPU
    for finding in explain_text(log):
        if finding.severity == "error" and finding.cause not in ignored:
            return replace(check, cause=finding.cause, detail=f"{check.detail}\n{finding.message} {finding.fix}")
    return check
