"""Runs builder/probes with one Python."""

import json
import re
import signal
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from builder.diagnose.reading import without_colours
from builder.probes.__main__ import MARK
from builder.suites.backend import TIMED_OUT, host_of
from builder.suites.targets import PACKAGE, ProbeSite


@dataclass(frozen=True)
class Answer:
    values: list[Any]
    log: str
    ending: str | None
    """How it died, if it did."""

    @property
    def value(self) -> Any:
        return self.values[-1]


class ProbeDied(AssertionError):
    """A probe that aborts or hangs is a failed check, not a fault of the harness."""

    def __init__(self, ending: str | None, log: str) -> None:
        super().__init__("\n".join(filter(None, [ending, *last_words(log)])))
        self.log = log


class Prober:
    def __init__(self, place: ProbeSite, python: str, environment: Mapping[str, str], timeout: int) -> None:
        self.place, self.python, self.timeout = place, python, timeout
        self.host = host_of(place, environment, timeout)

    def ask(self, module: str, function: str, /, **arguments: Any) -> Answer:
        answer = self.attempt(module, function, **arguments)
        if answer.ending:
            raise ProbeDied(answer.ending, answer.log)
        return answer

    def attempt(self, module: str, function: str, /, **arguments: Any) -> Answer:
        command = "ulimit -c 0; unset PYTHONSAFEPATH; cd %s && exec %s -m %s %s %s %s"
        result = self.host.run(
            command, self.place.folder, self.python, PACKAGE, module, function, json.dumps(arguments)
        )
        values = [json.loads(line) for line in re.findall(f"^{MARK}(.*)\n", result.stdout, re.MULTILINE)]
        log = without_colours(result.stderr)
        return Answer(values, log, self._ending(result.rc) if result.rc or not values else None)

    def variable(self, name: str) -> str:
        return str(self.host.run("printenv %s", name).stdout.rstrip("\n"))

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
