"""Runs builder/probes in a container."""

import json
import re
import signal
from dataclasses import dataclass
from typing import Any

from builder.engine.container import Container
from builder.locations import PROBES
from builder.probes.__main__ import MARK
from builder.suites.backend import TIMED_OUT, host_of

FOLDER = "/tmp/builder-checks"


class ProbeDied(AssertionError):
    """A probe that aborts or hangs is a failed check, not a fault of the harness."""


@dataclass(frozen=True)
class Answer:
    value: Any
    log: str


class Prober:
    def __init__(self, container: Container, timeout: int) -> None:
        self.host, self.timeout = host_of(container, timeout), timeout
        files = {f"{FOLDER[1:]}/builder_probes/{path.name}": path.read_text() for path in PROBES.glob("*.py")}
        container.put("/", files)
        self.python = self.host.run("command -v python3 || command -v python").stdout.strip()

    def ask(self, module: str, function: str, **arguments: Any) -> Answer:
        command = "cd %s && exec %s -B -m builder_probes %s %s %s"
        result = self.host.run(command, FOLDER, self.python, module, function, json.dumps(arguments))
        log = re.sub(r"\x1b\[[\d;]*m", "", result.stderr_bytes.decode(errors="replace"))
        _, marked, answer = result.stdout_bytes.decode(errors="replace").rpartition(MARK)
        if result.rc or not marked:
            raise ProbeDied("\n".join([self._ending(result.rc), *last_words(log)]))
        return Answer(json.loads(answer.splitlines()[0]), log)

    def _ending(self, status: int) -> str:
        if status == TIMED_OUT:
            return f"the probe did not finish in {self.timeout} s"
        if status - 128 in list(signal.Signals):
            return f"the probe was ended by {signal.Signals(status - 128).name}"
        return f"the probe ended with status {status}"


def last_words(log: str) -> list[str]:
    """The exception that ended a traceback, or else the last lines."""
    _, traceback, rest = log.rpartition("Traceback (most recent call last):")
    lines = [line[:300] for line in rest.splitlines() if line.strip() and not line.startswith("timeout: ")]
    return [line for line in lines if not line.startswith(" ")][:3] if traceback else lines[-3:]
