"""The errors for an engine that is absent, goes away or refuses."""

import os
import shutil

from builder.diagnose.causes import causes
from builder.support.errors import Unavailable
from builder.support.secrets import without_login


def no_engine(error: Exception) -> Unavailable:
    """Return the error for a connection that could not be made."""
    host = os.environ.get("DOCKER_HOST")
    at_host = f" at {without_login(host)}" if host else ""
    if "Permission denied" in str(error) or "Access is denied" in str(error):
        return Unavailable(
            f"no permission to use the Docker engine's socket{at_host}",
            "Run `sudo usermod -aG docker $USER` and log in again, or use rootless Docker.",
            code="docker-missing",
        )
    remedies = ["Install or start Docker, and check DOCKER_HOST and `docker context ls`. `docker info` should work."]
    if shutil.which("podman"):
        remedies.append("To use Podman, start its service: `systemctl --user enable --now podman.socket`.")
    return Unavailable(f"no Docker engine answers{at_host}", "\n".join(remedies), code="docker-missing")


def lost_connection() -> Unavailable:
    remedy = "Check that it is running, and try again."
    return Unavailable("lost the connection to the engine", remedy, code="docker-missing")


def refusal(message: str) -> Unavailable:
    """Return the error for a request that the engine answered with this message."""
    if says_disk_is_full(message):
        return Unavailable("the engine's disk is full", causes()["disk-full"].fix, code="disk-full")
    remedy = "Try again. If it refuses again, the engine's own log may say more."
    return Unavailable("the engine refused", remedy, details=[message])


def says_disk_is_full(message: str) -> bool:
    return "no space left" in message.lower()
