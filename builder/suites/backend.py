"""testinfra over the Docker SDK. Its own backend needs the Docker CLI, and has no timeout."""

from typing import Any

from testinfra.backend.base import BaseBackend, CommandResult
from testinfra.host import Host

from builder.engine.container import Container

TIMED_OUT = 124


class ContainerBackend(BaseBackend):
    NAME = "builder"

    def __init__(self, container: Container, timeout: int) -> None:
        super().__init__(container.name)
        self.container, self.timeout = container, timeout
        self._encoding = "utf-8"

    def run(self, command: str, *args: str, **kwargs: Any) -> CommandResult:
        line = self.get_command(command, *args)
        output = self.container.run(["timeout", "-k", "5", str(self.timeout), "/bin/sh", "-c", line])
        return self.result(output.status, line.encode(), output.stdout, output.stderr)


def host_of(container: Container, timeout: int) -> Host:
    backend = ContainerBackend(container, timeout)
    host = Host(backend)
    backend.set_host(host)
    return host
