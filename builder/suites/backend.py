"""testinfra's backend for a probe site. Its own Docker backend needs the Docker CLI, and none has a timeout."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from testinfra.backend.base import BaseBackend, CommandResult
from testinfra.host import Host

from builder.catalog.report import TIMED_OUT
from builder.suites.targets import ProbeSite
from builder.support.errors import Unavailable

# The exit statuses of `timeout` when the time is up, and when it then has to kill.
TIME_IS_UP, KILLED = 124, 137
# These are pointed at the site's scratch folder, so that nothing needs a home, and nothing is left in one.
CACHE_VARIABLES = ("TMPDIR", "XDG_CACHE_HOME", "KERAS_HOME", "TRITON_CACHE_DIR", "TORCHINDUCTOR_CACHE_DIR")


class TimedOut(Unavailable):
    """A probe ran out of time. A busy machine is enough for that, so it says nothing against the target."""

    code = TIMED_OUT

    def __init__(self, what: str, limit: "TimeLimit", last_words: Sequence[str] = ()) -> None:
        summary = f"{what} did not finish in {limit.seconds} s, so its result is unknown"
        super().__init__(summary, f"Give it longer with {limit.option}.", details=last_words)


@dataclass(frozen=True)
class TimeLimit:
    seconds: int
    option: str = "--timeout"
    """The one that sets it."""


class SiteBackend(BaseBackend):
    NAME = "builder"

    def __init__(self, site: ProbeSite, environment: Mapping[str, str], timeout: int) -> None:
        super().__init__("target")
        self.site = site
        self.timeout = timeout
        caches = dict.fromkeys(CACHE_VARIABLES, site.scratch)
        self.environment = {**environment, **caches, **site.environment}
        self._encoding = "utf-8"

    def run(self, command: str, *args: str, **kwargs: Any) -> CommandResult:
        line = self.get_command(command, *args)
        limited = ["timeout", "-k", "5", str(self.timeout), "/bin/sh", "-c", line]
        start = time.monotonic()
        output = self.site.runner.run(limited, self.environment)
        was_killed_for_time = output.status == KILLED and time.monotonic() - start >= self.timeout
        status = TIME_IS_UP if was_killed_for_time else output.status
        return self.result(status, line.encode(), output.stdout, output.stderr)

    def decode(self, data: bytes) -> str:
        return data.decode(errors="replace")


class _StrictBackend(SiteBackend):
    """It raises TimedOut, so that no check takes a command that ran out of time for one that failed."""

    def run(self, command: str, *args: str, **kwargs: Any) -> CommandResult:
        result = super().run(command, *args, **kwargs)
        if result.rc == TIME_IS_UP:
            raise TimedOut("a command of the checks", TimeLimit(self.timeout))
        return result


def host_of(site: ProbeSite, environment: Mapping[str, str], timeout: int, is_strict: bool = False) -> Host:
    """Return a testinfra host whose commands run at the site, each for at most `timeout` seconds."""
    backend = (_StrictBackend if is_strict else SiteBackend)(site, environment, timeout)
    host = Host(backend)
    backend.set_host(host)
    return host
