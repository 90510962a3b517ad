"""The logins that `docker login` and `podman login` have stored."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import docker.auth


def login_for(reference: str) -> dict[str, str]:
    """Return Docker's login for this image's registry, or else Podman's. It is empty if there is none."""
    # A credential helper that is missing or broken need not stop a public image.
    with suppress(docker.errors.DockerException):
        for logins in _stored_logins():
            if not _missing_helper(logins, reference) and (login := logins.resolve_authconfig(_registry_of(reference))):
                return dict(login)
    return {}


def how_to_log_in(reference: str) -> str:
    if helper := _missing_helper(docker.auth.load_config(), reference):
        return (
            f"Docker's config.json keeps this login in {helper}, which is not on PATH. "
            "Install it, or remove `credsStore` and `credHelpers` from that file and run `docker login`."
        )
    return f"Run `docker login {_registry_of(reference)}`, or the same with podman. A package on GHCR starts private."


def _stored_logins() -> Iterator[docker.auth.AuthConfig]:
    yield docker.auth.load_config()
    if os.path.isfile(podmans := _podmans_file()):
        yield docker.auth.load_config(str(podmans))


def _podmans_file() -> Path:
    """Where `podman login` writes, in the format of Docker's config.json."""
    if named := os.environ.get("REGISTRY_AUTH_FILE"):
        return Path(named)
    if sys.platform != "linux":
        return Path.home() / ".config/containers/auth.json"
    if users_folder := os.environ.get("XDG_RUNTIME_DIR"):
        return Path(users_folder, "containers/auth.json")
    return Path(f"/run/containers/{os.getuid()}/auth.json")


def _missing_helper(logins: docker.auth.AuthConfig, reference: str) -> str | None:
    store = logins.get_credential_store(_registry_of(reference))
    program = f"docker-credential-{store}"
    return program if store and not shutil.which(program) else None


def _registry_of(reference: str) -> str:
    return docker.auth.resolve_repository_name(reference)[0]
