"""testinfra over a place. Its own Docker backend needs the Docker CLI, and none has a timeout."""

from collections.abc import Mapping
from typing import Any

from testinfra.backend.base import BaseBackend, CommandResult
from testinfra.host import Host

from builder.suites.targets import ProbeSite

TIMED_OUT = 124


class SiteBackend(BaseBackend):
    NAME = "builder"

    def __init__(self, place: ProbeSite, environment: Mapping[str, str], timeout: int) -> None:
        super().__init__("target")
        scratch = f"{place.folder}/tmp"
        # So that nothing needs a home, and nothing is left in one.
        caches = dict.fromkeys(["TMPDIR", "XDG_CACHE_HOME", "KERAS_HOME", "TRITON_CACHE_DIR"], scratch)
        caches["TORCHINDUCTOR_CACHE_DIR"] = scratch
        self.place, self.timeout = place, timeout
        self.environment = {**environment, **caches, **place.environment}
        self._encoding = "utf-8"

    def run(self, command: str, *args: str, **kwargs: Any) -> CommandResult:
        line = self.get_command(command, *args)
        limited = ["timeout", "-k", "5", str(self.timeout), "/bin/sh", "-c", line]
        output = self.place.runner.run(limited, self.environment)
        return self.result(output.status, line.encode(), output.stdout, output.stderr)

    def decode(self, data: bytes) -> str:
        return data.decode(errors="replace")


def host_of(place: ProbeSite, environment: Mapping[str, str], timeout: int) -> Host:
    backend = SiteBackend(place, environment, timeout)
    host = Host(backend)
    backend.set_host(host)
    return host
