"""Runs builder/probes with one Python."""

import json
import re
import signal
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from builder.diagnose.reading import without_colours
from builder.probes.__main__ import MARK
from builder.suites.backend import TIME_IS_UP, TimedOut, TimeLimit, host_of
from builder.suites.targets.start import variables_in
from builder.suites.targets.target import PROBES_PACKAGE, ProbeSite

TRACEBACK = "Traceback (most recent call last):"
# How much of a dead probe's log is quoted.
QUOTED_LINES = 3
QUOTED_WIDTH = 300
# The loader says the second in every process where LD_PRELOAD names no file, and goes on.
NOT_ITS_OWN_WORDS = ("timeout: ", "ERROR: ld.so: object ")
# Linux takes 128 KiB in one argument, and quoting adds to it.
LONGEST_WORD = 100_000


@dataclass(frozen=True)
class Answer:
    values: list[Any]
    """A probe that is a generator gives several."""
    log: str
    ending: str | None
    """How it died, if it did."""
    timed_out: TimeLimit | None = None
    """The limit, if that is what ended it."""

    @property
    def value(self) -> Any:
        return self.values[-1]

    def death(self, log: str | None = None) -> "ProbeDied | TimedOut":
        """Return the error for its ending, which quotes the end of its log, or of this part of it."""
        log = self.log if log is None else log
        if self.timed_out:
            return TimedOut("the probe", self.timed_out, last_words(log))
        return ProbeDied(self.ending, log)


class ProbeDied(AssertionError):
    """A probe that aborts is a failed check, not a fault of the harness."""

    def __init__(self, ending: str | None, log: str) -> None:
        lines = last_words(log)
        if ending:
            lines.insert(0, ending)
        super().__init__("\n".join(lines))
        self.log = log


class Prober:
    def __init__(self, site: ProbeSite, python: str, environment: Mapping[str, str], limit: TimeLimit) -> None:
        self.site = site
        self.python = python
        self.limit = limit
        self.host = host_of(site, environment, limit.seconds, is_strict=True)
        self.lenient_host = host_of(site, environment, limit.seconds)
        """On this one, a command that runs out of time ends with status 124."""

    def ask(self, module: str, function: str, /, **arguments: Any) -> Answer:
        """Call a function of builder/probes in a new process. Raise ProbeDied or TimedOut if it does not end well."""
        answer = self.attempt(module, function, **arguments)
        if answer.ending:
            raise answer.death()
        return answer

    def attempt(self, module: str, function: str, /, **arguments: Any) -> Answer:
        """Call a function of builder/probes in a new process, and return what it said even if it died."""
        command = "ulimit -c 0; unset PYTHONSAFEPATH; cd %s && exec %s -m %s %s %s %s"
        result = self.lenient_host.run(
            command, self.site.folder, self.python, PROBES_PACKAGE, module, function, self._as_word(arguments)
        )
        marked_lines = re.findall(f"^{MARK}(.*)\n", result.stdout, re.MULTILINE)
        values = [json.loads(line) for line in marked_lines]
        ending = None
        if result.failed or not values:
            ending = self._describe_ending(result.rc)
        timed_out = self.limit if result.rc == TIME_IS_UP else None
        return Answer(values, without_colours(result.stderr), ending, timed_out)

    @cached_property
    def variables(self) -> dict[str, str]:
        """The environment as the probes see it."""
        return variables_in(self.host.run("cat /proc/self/environ").stdout.split("\0"))

    def variable(self, name: str) -> str:
        """Return an environment variable. One that is not set is empty."""
        return self.variables.get(name, "")

    def files(self, *patterns: str) -> list[str]:
        """Return the paths that match these globs, in the order of the globs."""
        return list(self.ask("installed", "files", patterns=patterns).value)

    def _as_word(self, arguments: Mapping[str, Any]) -> str:
        """Return the arguments as JSON or, if that is too long for a command, the path of a file that has it."""
        text = json.dumps(arguments)
        if len(text) <= LONGEST_WORD:
            return text
        path: str = self.host.check_output("mktemp")
        for start in range(0, len(text), LONGEST_WORD):
            self.host.check_output("printf %%s %s >>%s", text[start : start + LONGEST_WORD], path)
        return path

    def _describe_ending(self, status: int) -> str:
        if status == TIME_IS_UP:
            return f"the probe did not finish in {self.limit.seconds} s"
        signal_number = status - 128
        if signal_number in list(signal.Signals):
            return f"the probe was ended by {signal.Signals(signal_number).name}"
        return f"the probe ended with status {status}"


def last_words(log: str) -> list[str]:
    """Return the exception that ended the log's last traceback, or else the log's last lines."""
    after_traceback = log.split(TRACEBACK)[-1]
    lines = []
    for line in after_traceback.splitlines():
        if line.strip() and not line.startswith(NOT_ITS_OWN_WORDS):
            lines.append(line[:QUOTED_WIDTH])
    if TRACEBACK not in log:
        return lines[-QUOTED_LINES:]
    # The frames are indented, and the exception is not.
    unindented = [line for line in lines if not line.startswith(" ")]
    return unindented[:QUOTED_LINES]
