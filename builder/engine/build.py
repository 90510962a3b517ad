"""Chooses the builder: BuildKit, or the one behind the engine's API, which on Podman is Buildah."""

import docker
from docker.utils import version_gte

from builder.catalog.choices import Backend
from builder.engine import buildkit, classic, podman
from builder.engine.capabilities import capabilities_of
from builder.engine.steps import BuildRequest
from builder.support.errors import BadInput, Unavailable
from builder.support.progress import Progress
from builder.support.secrets import has_login

# https://github.com/moby/moby/issues/47823
CLASSIC_BUILDER_MAY_FAIL = (
    "The SDK's builder often fails on images for another platform in the containerd store, as this engine has them. "
    "If it does, install buildx and use `--backend buildkit`."
)


def build_image(api: docker.APIClient, job: BuildRequest, backend: Backend | None, progress: Progress) -> str:
    """Returns the image's id. With no backend named, BuildKit builds wherever it can."""
    engine = capabilities_of(api)
    if backend == "buildkit":
        return buildkit.build(api, _required_buildx(api, job), job, progress)
    if engine.is_podman:
        # On its socket, buildx would build in a container of its own, and hand no image back.
        return classic.build(api, podman.adapted(api, job), progress)
    if not backend and job.network in buildkit.NETWORKS and (buildx := buildkit.find_buildx()):
        if would_record_a_login(job, api.api_version):
            progress.note("BuildKit would record your proxy's or mirror's login; using the SDK's builder.")
        else:
            try:
                return buildkit.build(api, buildx, job, progress)
            except buildkit.DoesNotStart:
                progress.note("buildx cannot build on this engine; using the SDK's builder.")
    if engine.store == "containerd" and engine.is_emulating:
        progress.note(CLASSIC_BUILDER_MAY_FAIL)
    return classic.build(api, job, progress)


def _required_buildx(api: docker.APIClient, job: BuildRequest) -> list[str]:
    if capabilities_of(api).is_podman:
        raise BadInput("Podman has no BuildKit", "Leave out `--backend`, and unset BUILDER_BACKEND.")
    if job.network not in buildkit.NETWORKS:
        raise BadInput(f"BuildKit cannot build on the network {job.network}", "Use `--backend sdk`.")
    if not (buildx := buildkit.find_buildx()):
        raise Unavailable(
            "BuildKit needs `docker buildx`, which this host lacks", "Install it, or use `--backend sdk`."
        )
    return buildx


def would_record_a_login(job: BuildRequest, api_version: str) -> bool:
    """From Engine 23, whose API is 1.42, BuildKit can keep a record of each build with all of its arguments."""
    return any(map(has_login, job.arguments.values())) and version_gte(api_version, "1.42")
