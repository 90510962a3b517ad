"""The logins that `docker login` and `podman login` have stored, and the error for one that a registry refuses."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import docker.auth

from builder.support.errors import Unavailable

# "permission denied" is about a file or a socket.
REFUSED = re.compile(
    r"unauthorized|authentication required|(?<!permission )\bdenied\b|no basic auth|incorrect username"
    r"|token\b.*\b40[13] ",
    re.IGNORECASE,
)


def login_for(reference: str) -> dict[str, str]:
    """Return Docker's login for this image's registry, or else Podman's. It is empty if there is none."""
    # A credential helper that is missing or broken need not stop a public image.
    with suppress(docker.errors.DockerException):
        registry = _registry_of(reference)
        for logins in _stored_logins():
            if _missing_helper(logins, registry):
                continue
            if login := logins.resolve_authconfig(registry):
                return dict(login)
    return {}


def says_login_is_refused(message: str) -> bool:
    return bool(REFUSED.search(message))


def refused_login(reference: str, message: str, code: str | None = None) -> Unavailable:
    summary = f"the registry refuses the credentials for {reference}"
    return Unavailable(summary, _how_to_log_in(_registry_of(reference)), details=[message], code=code)


def _how_to_log_in(registry: str) -> str:
    if helper := _missing_helper(docker.auth.load_config(), registry):
        return (
            f"Docker's config.json keeps this login in {helper}, which is not on PATH. "
            "Install it, or remove `credsStore` and `credHelpers` from that file and run `docker login`."
        )
    return f"Run `docker login {registry}`, or the same with podman. A package on GHCR starts private."


def _stored_logins() -> Iterator[docker.auth.AuthConfig]:
    yield docker.auth.load_config()
    podmans_file = _podmans_file()
    # Unlike Path.is_file, this does not raise for a folder of root's.
    if os.path.isfile(podmans_file):
        yield docker.auth.load_config(str(podmans_file))


def _podmans_file() -> Path:
    """Return the file that `podman login` writes, in the format of Docker's config.json."""
    if named := os.environ.get("REGISTRY_AUTH_FILE"):
        return Path(named)
    if sys.platform != "linux":
        return Path.home() / ".config/containers/auth.json"
    if users_folder := os.environ.get("XDG_RUNTIME_DIR"):
        return Path(users_folder, "containers/auth.json")
    return Path(f"/run/containers/{os.getuid()}/auth.json")


def _missing_helper(logins: docker.auth.AuthConfig, registry: str) -> str | None:
    """Return the credential helper that keeps this registry's login, if it is not installed."""
    store = logins.get_credential_store(registry)
    if not store:
        return None
    program = f"docker-credential-{store}"
    return None if shutil.which(program) else program


def _registry_of(reference: str) -> str:
    registry, _repository = docker.auth.resolve_repository_name(reference)
    return registry
