"""The logins that `docker login` has stored."""

import shutil

import docker.auth


def login_for(reference: str) -> dict[str, str]:
    """Return none where a credential helper is missing or broken, which need not stop a public image."""
    try:
        if _missing_helper(reference):
            return {}
        return dict(docker.auth.load_config().resolve_authconfig(_registry_of(reference)) or {})
    except docker.errors.DockerException:
        return {}


def how_to_log_in(reference: str) -> str:
    if helper := _missing_helper(reference):
        return (
            f"Docker's config.json keeps this login in {helper}, which is not on PATH. "
            "Install it, or remove `credsStore` and `credHelpers` from that file and run `docker login`."
        )
    return f"Run `docker login {_registry_of(reference)}`, or the same with podman. A package on GHCR starts private."


def _missing_helper(reference: str) -> str | None:
    store = docker.auth.load_config().get_credential_store(_registry_of(reference))
    program = f"docker-credential-{store}"
    return program if store and not shutil.which(program) else None


def _registry_of(reference: str) -> str:
    return docker.auth.resolve_repository_name(reference)[0]
