"""A container that idles while commands run in it, and is always removed."""

import os
import re
import socket
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import docker

from builder.engine.archive import archive
from builder.engine.capabilities import capabilities_of
from builder.engine.client import refusal
from builder.engine.gpu_request import device_request
from builder.engine.output import output_of
from builder.gpus.selection import Selection
from builder.support.errors import Unavailable
from builder.support.process import Output

OWNER = "builder.owner"
# If builder is killed outright, the container ends and removes itself after this many seconds.
LIFETIME = 5 * 3600
# NCCL fails with the default of 64 MB. Only what is used takes memory.
SHARED_MEMORY = "2g"


class CannotStart(Exception):
    """The engine's own words."""


@dataclass(frozen=True)
class Container:
    api: docker.APIClient
    name: str

    def run(self, command: Sequence[str], environment: Mapping[str, str] | None = None) -> Output:
        try:
            execution = self.api.exec_create(self.name, list(command), environment=dict(environment or {}))["Id"]
            stdout, stderr = output_of(self.api, execution)
        except docker.errors.APIError as error:
            raise Unavailable(
                "the container has stopped", "Check the engine's memory.", details=[str(error.explanation)]
            ) from None
        return Output(self.api.exec_inspect(execution)["ExitCode"], stdout, stderr)

    def put(self, folder: str, files: Mapping[str, str]) -> None:
        """Through the API, which unlike a mount works with a remote engine."""
        self.api.put_archive(self.name, folder, archive(files).read())


@contextmanager
def start(
    api: docker.APIClient,
    image: str,
    network: str = "none",
    gpus: Selection | None = None,
    environment: Mapping[str, str] | None = None,
    scratch: str | None = None,
    binds: Sequence[str] = (),
    platform: str | None = None,
    init: bool = False,
) -> Iterator[Container]:
    """`scratch` is a folder that gets a volume of its own, which goes with the container."""
    # Named here, so that it can be removed even if its creation is interrupted.
    name = f"builder-{uuid.uuid4().hex[:12]}"
    engine = capabilities_of(api)
    host = api.create_host_config(
        network_mode=network,
        device_requests=[device_request(gpus, engine)] if gpus else None,
        # SELinux would keep it from the GPU's device files.
        security_opt=["label=disable"] if gpus and engine.has_selinux else None,
        binds=list(binds),
        shm_size=SHARED_MEMORY,
        auto_remove=True,
        init=init or None,
    )
    try:
        with _starting():
            api.create_container(
                image,
                name=name,
                entrypoint=["sleep", str(LIFETIME)],
                environment=dict(environment or {}),
                healthcheck={"test": ["NONE"]},
                labels={OWNER: f"{socket.gethostname()} {os.getpid()}"},
                host_config=host,
                volumes=[scratch] if scratch else None,
                use_config_proxy=network != "none",
                platform=platform,
            )
            api.start(name)
        yield Container(api, name)
    finally:
        remove(api, name)


@contextmanager
def _starting() -> Iterator[None]:
    """Podman refuses at a container's creation some of what Docker refuses at its start."""
    try:
        yield
    except docker.errors.APIError as error:
        if "no space left" in str(error.explanation).lower():
            raise refusal(str(error.explanation)) from None
        raise CannotStart(error.explanation) from None


def remove(api: docker.APIClient, name: str) -> None:
    try:
        api.remove_container(name, force=True, v=True)
    except docker.errors.APIError:
        # It is gone, or the engine is already removing it.
        with suppress(docker.errors.APIError):
            api.wait(name, condition="removed", timeout=60)


def abandoned(api: docker.APIClient) -> list[str]:
    """The names of those whose builder, on this host, was killed outright."""
    found = []
    for container in api.containers(all=True, filters={"label": OWNER}):
        name, (host, _, pid) = container["Names"][0].lstrip("/"), container["Labels"][OWNER].rpartition(" ")
        if re.fullmatch(r"builder-[0-9a-f]{12}", name) and host == socket.gethostname() and _has_ended(int(pid)):
            found.append(name)
    return found


def _has_ended(pid: int) -> bool:
    try:
        # On Windows, this would end it.
        if os.name == "posix":
            os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
