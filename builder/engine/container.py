"""A container that idles while commands run in it, and is always removed."""

import os
import re
import socket
import uuid
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import docker

from builder.engine.api import Api
from builder.engine.archive import archive
from builder.engine.failures import refusal, says_disk_is_full
from builder.engine.gpu_request import device_request
from builder.engine.output import output_of
from builder.gpus.selection import Selection
from builder.support.errors import Unavailable
from builder.support.process import Output

# The label that names the builder that started it, as "HOST PID".
OWNER = "builder.owner"
OWN_NAME = r"builder-[0-9a-f]{12}"
# If builder is killed outright, the container ends and removes itself after this many seconds.
LIFETIME = 5 * 3600
# NCCL fails with the default of 64 MB. Only what is used takes memory.
SHARED_MEMORY = "2g"


class CannotStart(Exception):
    """The engine would not start a container. The message is the engine's own."""


@dataclass(frozen=True)
class Container:
    api: Api
    name: str

    def run(self, command: Sequence[str], environment: Mapping[str, str] | None = None, user: str = "") -> Output:
        """Run a command to its end, by default as the image's user."""
        variables = dict(environment or {})
        try:
            execution = self.api.exec_create(self.name, list(command), environment=variables, user=user)["Id"]
            stdout, stderr = output_of(self.api, execution)
        except docker.errors.APIError as error:
            details = [str(error.explanation)]
            raise Unavailable("the container has stopped", "Check the engine's memory.", details=details) from None
        return Output(self.api.exec_inspect(execution)["ExitCode"], stdout, stderr)

    def put(self, folder: str, files: Mapping[str, str]) -> None:
        """Write files into a folder through the API, which unlike a mount works with a remote engine."""
        self.api.put_archive(self.name, folder, archive(files).read())


@contextmanager
def start(
    api: Api,
    image: str,
    *,
    network: str = "none",
    gpus: Selection | None = None,
    environment: Mapping[str, str] | None = None,
    scratch: str | None = None,
    binds: Sequence[str] = (),
    platform: str | None = None,
    init: bool = False,
) -> Iterator[Container]:
    """Start an idle container. `scratch` is a folder that gets a volume of its own, which goes with the container."""
    # Named here, so that it can be removed even if its creation is interrupted.
    name = f"builder-{uuid.uuid4().hex[:12]}"
    host_config = _host_config(api, network, gpus, binds, init)
    try:
        # Podman refuses at a container's creation some of what Docker refuses at its start.
        try:
            # An interruption waits for this. The removal would else come first, and the container stay.
            with ThreadPoolExecutor(1) as waiter:
                creation = waiter.submit(
                    api.create_container,
                    image,
                    name=name,
                    entrypoint=["sleep", str(LIFETIME)],
                    environment=dict(environment or {}),
                    healthcheck={"test": ["NONE"]},
                    labels={OWNER: f"{socket.gethostname()} {os.getpid()}"},
                    host_config=host_config,
                    volumes=[scratch] if scratch else None,
                    use_config_proxy=network != "none",
                    platform=platform,
                )
                creation.result()
            api.start(name)
        except docker.errors.APIError as error:
            message = str(error.explanation)
            if says_disk_is_full(message):
                raise refusal(message) from None
            raise CannotStart(message) from None
        yield Container(api, name)
    finally:
        remove(api, name)


def _host_config(
    api: Api, network: str, gpus: Selection | None, binds: Sequence[str], init: bool
) -> docker.types.HostConfig:
    options: dict[str, Any] = {}
    if gpus:
        options["device_requests"] = [device_request(gpus, api.capabilities)]
        if api.capabilities.has_selinux:
            # SELinux would keep it from the GPU's device files.
            options["security_opt"] = ["label=disable"]
    if init:
        options["init"] = True
    return api.create_host_config(
        network_mode=network, binds=list(binds), shm_size=SHARED_MEMORY, auto_remove=True, **options
    )


def remove(api: Api, name: str) -> None:
    """Remove a container with its own volumes, and wait until it is gone."""
    try:
        api.remove_container(name, force=True, v=True)
    except docker.errors.APIError:
        # It is gone, or the engine is already removing it.
        with suppress(docker.errors.APIError):
            api.wait(name, condition="removed", timeout=60)


def abandoned(api: Api) -> list[str]:
    """Return the names of the containers whose builder, on this host, was killed outright."""
    names = []
    for container in api.containers(all=True, filters={"label": OWNER}):
        name = container["Names"][0].lstrip("/")
        host, _, pid = container["Labels"][OWNER].rpartition(" ")
        if re.fullmatch(OWN_NAME, name) and host == socket.gethostname() and _has_ended(int(pid)):
            names.append(name)
    return names


def _has_ended(pid: int) -> bool:
    if os.name != "posix":
        # On Windows, the signal below would end the process.
        return False
    try:
        os.kill(pid, 0)
    except OSError as error:
        # Any other error is about a process that exists, such as another user's.
        return isinstance(error, ProcessLookupError)
    return False
