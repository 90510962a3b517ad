"""Commands on this machine end with the checks, and with builder."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from builder.suites.backend import host_of
from builder.suites.inspection import CheckOptions, inspect
from builder.suites.targets import OnThisMachine
from builder.support.errors import BadInput, Unavailable
from tests.command import ROOT, wait_until

HANG = "echo $$ >%s; exec sleep 60"
CHECK_THAT_HANGS = f"""
import sys
from builder.suites.backend import host_of
from builder.suites.targets import OnThisMachine
with OnThisMachine(sys.executable).open() as site:
    host_of(site, {{}}, 60).run({HANG!r}, sys.argv[1])
"""


def wait_for_pid(path):
    wait_until(lambda: path.exists() and path.read_text().endswith("\n"))
    return int(path.read_text())


def is_running(pid):
    try:
        # A zombie has no command line.
        return bool(Path(f"/proc/{pid}/cmdline").read_bytes())
    except OSError:
        return False


def test_command_that_still_runs_ends_with_the_checks(tmp_path):
    with ThreadPoolExecutor() as background:
        with OnThisMachine(sys.executable).open() as site:
            background.submit(host_of(site, {}, 60).run, HANG, str(tmp_path / "pid"))
            pid = wait_for_pid(tmp_path / "pid")
        wait_until(lambda: not is_running(pid), seconds=10)
    with pytest.raises(Unavailable):
        site.runner.run(["sleep", "60"])


def test_command_ends_when_builder_is_killed(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with subprocess.Popen([sys.executable, "-c", CHECK_THAT_HANGS, tmp_path / "pid"], cwd=ROOT) as builder:
        pid = wait_for_pid(tmp_path / "pid")
        builder.kill()
    wait_until(lambda: not is_running(pid), seconds=10)


def test_signal_gives_the_status_that_a_container_would():
    with OnThisMachine(sys.executable).open() as site:
        assert site.runner.run(["sh", "-c", "kill -9 $$"]).status == 128 + 9


@pytest.mark.parametrize("python", ["/nowhere/python", "/bin/false", sys.executable])
def test_python_that_is_absent_broken_or_without_a_framework_is_wrong_input_with_a_remedy(python):
    with pytest.raises(BadInput) as raised, inspect(OnThisMachine(python), CheckOptions(gpus=None)):
        pass
    assert raised.value.fix
