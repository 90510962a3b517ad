"""Runs the suites in this process and gathers a report."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from unittest.mock import patch

import pytest

from builder.catalog.report import Check, Report
from builder.diagnose.explain import explain_text
from builder.suites import plugin
from builder.suites.execution import Execution
from builder.suites.inspection import CheckOptions, Inspection, inspect
from builder.suites.probing import ProbeDied
from builder.suites.targets import CheckTarget
from builder.suites.verdicts import Failure, OptionalMissing

OnCheck = Callable[[Check], None]


def run_suites(subject: CheckTarget, wishes: CheckOptions, on_check: OnCheck = lambda check: None) -> Report:
    with inspect(subject, wishes) as inspection:
        return run_on(inspection, on_check)


def run_on(inspection: Inspection, on_check: OnCheck = lambda check: None) -> Report:
    # Nothing in the user's folder or environment may change which checks run.
    arguments = ["-c", os.devnull, f"--rootdir={Path(__file__).parent}", "--noconftest", "--disable-plugin-autoload"]
    arguments += ["--assert=plain", "--capture=no", "--import-mode=importlib"]
    arguments += ["-p", "no:cacheprovider", "-p", "no:terminal", *plugin.suite_paths()]
    recorder = _Recorder(inspection, on_check)
    with patch.dict(os.environ, PYTEST_ADDOPTS="", PYTEST_PLUGINS=""):
        status = pytest.main(arguments, [plugin, recorder])
    if recorder.error:
        raise recorder.error
    if status == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        raise RuntimeError(f"pytest ended with {status!r}")
    image, execution = inspection.subject.image, inspection.execution
    on_gpus = execution if isinstance(execution, Execution) else None
    return Report(
        image_id=image.id if image else None,
        python=inspection.prober.python,
        frameworks={each.key: each.version for each in inspection.installed},
        driver=on_gpus.driver if on_gpus else None,
        gpus=on_gpus.gpus if on_gpus else (),
        checks=tuple(recorder.checks),
    )


@dataclass(eq=False)
class _Recorder:
    inspection: Inspection
    on_check: OnCheck
    checks: list[Check] = field(default_factory=list)
    error: BaseException | None = None
    """Trouble with the harness or the engine, which is no verdict on the image."""

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        session.config.stash[plugin.INSPECTION] = self.inspection

    def pytest_exception_interact(self, node: pytest.Item | pytest.Collector, call: pytest.CallInfo[object]) -> None:
        if call.excinfo and (isinstance(node, pytest.Collector) or not call.excinfo.errisinstance(AssertionError)):
            self.error = call.excinfo.value
            node.session.shouldstop = True

    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        if call.when != "call" and not call.excinfo:
            return
        name, proof = next(item.iter_markers("check")).args
        case = item.callspec.id if hasattr(item, "callspec") else ""
        name += f":{case}" if case and not case.startswith("@") else case
        match call.excinfo and call.excinfo.value:
            case None:
                check = Check(name, "passed", str(dict(item.user_properties)["detail"]), proof)
            case OptionalMissing() as lack:
                check = Check(name, "skipped", str(lack), proof, lack.cause, warning=True)
            case pytest.skip.Exception() as reason:
                check = Check(name, "skipped", str(reason), proof)
            case Failure() as failure:
                check = Check(name, "failed", str(failure), proof, failure.cause)
            case ProbeDied() as death:
                check = _explained(Check(name, "failed", str(death), proof), death.log)
            case other:
                check = Check(name, "failed", str(other), proof)
        self.checks.append(check)
        self.on_check(check)


def _explained(check: Check, log: str) -> Check:
    """A probe's last output is a log like any other."""
    # A container without a GPU has no driver, and that is not why a probe died.
    ignored = () if check.proof == "execution" else ("driver-missing", "driver-too-old", "gpu-hidden")
    for finding in explain_text(log):
        if finding.severity == "error" and finding.cause not in ignored:
            return replace(check, cause=finding.cause, detail=f"{check.detail}\n{finding.message} {finding.fix}")
    return check
