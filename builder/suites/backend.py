"""testinfra's backend for a probe site. Its own Docker backend needs the Docker CLI, and none has a timeout."""

from collections.abc import Mapping
from typing import Any

from testinfra.backend.base import BaseBackend, CommandResult
from testinfra.host import Host

from builder.suites.targets import ProbeSite

# The exit status of `timeout` when the time is up.
TIMED_OUT = 124
# These are pointed at the site's scratch folder, so that nothing needs a home, and nothing is left in one.
CACHE_VARIABLES = ("TMPDIR", "XDG_CACHE_HOME", "KERAS_HOME", "TRITON_CACHE_DIR", "TORCHINDUCTOR_CACHE_DIR")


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
        output = self.site.runner.run(limited, self.environment)
        return self.result(output.status, line.encode(), output.stdout, output.stderr)

    def decode(self, data: bytes) -> str:
        return data.decode(errors="replace")


def host_of(site: ProbeSite, environment: Mapping[str, str], timeout: int) -> Host:
    """Return a testinfra host whose commands run at the site, each for at most `timeout` seconds."""
    backend = SiteBackend(site, environment, timeout)
    host = Host(backend)
    backend.set_host(host)
    return host
