"""Runs the suites in this process and gathers a report."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from unittest.mock import patch

import docker
import pytest

from builder.engine.client import LocalImage
from builder.report import Check, Report
from builder.suites import plugin
from builder.suites.target import Target, open_target

SUITES = ("loader", "libraries", "compilers", "framework", "execution")


def run_suites(
    api: docker.APIClient,
    image: LocalImage,
    execute: bool = True,
    require_gpu: bool = False,
    junit: Path | None = None,
    on_check: Callable[[Check], None] = lambda check: None,
) -> Report:
    folder = Path(__file__).parent
    # Nothing in the user's folder or environment may change which checks run.
    arguments = [
        "-c",
        os.devnull,
        f"--rootdir={folder}",
        "--noconftest",
        "--disable-plugin-autoload",
        "--assert=plain",
    ]
    arguments += ["--capture=no", "--import-mode=importlib", "-p", "no:cacheprovider", "-p", "no:terminal"]
    arguments += ["--no-execution"] * (not execute) + ["--require-gpu"] * require_gpu
    arguments += [f"--junit-xml={junit.absolute()}", "-o", "junit_suite_name=builder"] if junit else []
    with open_target(api, image) as target, patch.dict(os.environ, PYTEST_ADDOPTS="", PYTEST_PLUGINS=""):
        recorder = _Recorder(target, on_check)
        status = pytest.main([*arguments, *(str(folder / f"test_{name}.py") for name in SUITES)], [plugin, recorder])
    if recorder.error:
        raise recorder.error
    if status == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        raise RuntimeError(f"pytest ended with {status!r}")
    return Report(image.id, tuple(recorder.checks))


@dataclass(eq=False)
class _Recorder:
    target: Target
    on_check: Callable[[Check], None]
    checks: list[Check] = field(default_factory=list)
    error: BaseException | None = None
    """Trouble with the harness or the engine, which is no verdict on the image."""

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        session.config.stash[plugin.TARGET] = self.target

    def pytest_exception_interact(self, node: pytest.Item | pytest.Collector, call: pytest.CallInfo[object]) -> None:
        if call.excinfo and not call.excinfo.errisinstance((AssertionError, pytest.fail.Exception)):
            self.error = call.excinfo.value
            node.session.shouldstop = True

    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        if call.when != "call" and not call.excinfo:
            return
        name, proof = next(item.iter_markers("check")).args
        if callspec := getattr(item, "callspec", None):
            name += f":{callspec.id}"
        if call.excinfo:
            skipped = call.excinfo.errisinstance(pytest.skip.Exception)
            check = Check(name, "skipped" if skipped else "failed", str(call.excinfo.value), proof)
        else:
            check = Check(name, "passed", str(dict(item.user_properties)["detail"]), proof)
        self.checks.append(check)
        self.on_check(check)
