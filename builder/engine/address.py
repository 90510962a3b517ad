"""Finds the engine's address: Docker's if there is one, and else Podman's."""

import os
from pathlib import Path

from docker.context import ContextAPI

DOCKER_SOCKET = Path("/var/run/docker.sock")
ROOTS_PODMAN_SOCKET = Path("/run/podman/podman.sock")


def engine_address() -> str:
    """Return it as DOCKER_HOST takes it."""
    return podman_in_dockers_place() or os.environ.get("DOCKER_HOST") or _address_of_context()


def podman_in_dockers_place() -> str | None:
    """Return the address of Podman's service, if no engine is named and Docker has no socket."""
    if os.environ.get("DOCKER_HOST") or _address_of_context() != f"unix://{DOCKER_SOCKET}" or DOCKER_SOCKET.exists():
        return None
    if (named := os.environ.get("CONTAINER_HOST", "")).startswith(("unix://", "tcp://")):
        return named
    sockets = [ROOTS_PODMAN_SOCKET]
    if users_folder := os.environ.get("XDG_RUNTIME_DIR"):
        sockets.insert(0, Path(users_folder, "podman/podman.sock"))
    return next((f"unix://{socket}" for socket in sockets if os.access(socket, os.W_OK)), None)


def _address_of_context() -> str:
    address: str = ContextAPI.kwargs_from_context().get("base_url", "")
    # The SDK writes the default one with a scheme of its own.
    return address.removeprefix("http+")
