"""Finds the engine's address: Docker's if there is one, and else Podman's."""

import os
from pathlib import Path

from docker.context import ContextAPI

DOCKER_SOCKET = Path("/var/run/docker.sock")
ROOTS_PODMAN_SOCKET = Path("/run/podman/podman.sock")


def engine_address() -> str:
    """Return the engine's address, as DOCKER_HOST takes it."""
    return environment_for_the_sdk().get("DOCKER_HOST") or _address_of_context()


def environment_for_the_sdk() -> dict[str, str]:
    """Return builder's variables, with DOCKER_HOST set to Podman's service if that is the only engine."""
    environment = dict(os.environ)
    if _is_docker_absent() and (podman := _address_of_podman()):
        environment["DOCKER_HOST"] = podman
    return environment


def _is_docker_absent() -> bool:
    """Return whether no engine is named, and Docker has no socket at its usual place."""
    if os.environ.get("DOCKER_HOST"):
        return False
    return _address_of_context() == f"unix://{DOCKER_SOCKET}" and not DOCKER_SOCKET.exists()


def _address_of_podman() -> str | None:
    named = os.environ.get("CONTAINER_HOST", "")
    if named.startswith(("unix://", "tcp://")):
        return named
    sockets = [ROOTS_PODMAN_SOCKET]
    if users_folder := os.environ.get("XDG_RUNTIME_DIR"):
        sockets.insert(0, Path(users_folder, "podman/podman.sock"))
    for socket in sockets:
        if os.access(socket, os.W_OK):
            return f"unix://{socket}"
    return None


def _address_of_context() -> str:
    address: str = ContextAPI.kwargs_from_context().get("base_url", "")
    # The SDK writes the default one with a scheme of its own.
    return address.removeprefix("http+")
