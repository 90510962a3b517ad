"""Chooses the builder: BuildKit, or the one behind the engine's API, which on Podman is Buildah."""

from docker.utils import version_gte

from builder.catalog.choices import Backend
from builder.engine import buildkit, classic, podman
from builder.engine.api import Api
from builder.engine.buildkit_output import DoesNotStart
from builder.engine.steps import BuildRequest
from builder.support.errors import BadInput, Unavailable
from builder.support.progress import Progress
from builder.support.secrets import has_login

# That of Engine 23, from which BuildKit can keep a record of each build with all of its arguments.
FIRST_API_WITH_BUILD_HISTORY = "1.42"
# https://github.com/moby/moby/issues/47823
CLASSIC_BUILDER_MAY_FAIL = (
    "The SDK's builder often fails on images for another platform in the containerd store, as this engine has them. "
    "If it does, install buildx and use `--backend buildkit`."
)


def build_image(api: Api, request: BuildRequest, backend: Backend | None, progress: Progress) -> str:
    """Build an image, and return its id. With no backend named, BuildKit builds wherever it can."""
    engine = api.capabilities
    if backend == "buildkit" or request.cache_from or request.cache_to:
        return buildkit.build(api, _required_buildx(api, request, backend), request, progress)
    if engine.is_podman:
        # On its socket, buildx would build in a container of its own, and hand no image back.
        return classic.build(api, podman.adapted(api, request), progress)
    if backend is None:
        image_id = _try_buildkit(api, request, progress)
        if image_id:
            return image_id
    if engine.store == "containerd" and engine.is_emulating:
        progress.note(CLASSIC_BUILDER_MAY_FAIL)
    return classic.build(api, request, progress)


def _try_buildkit(api: Api, request: BuildRequest, progress: Progress) -> str | None:
    """Build with BuildKit and return the image's id, or return None where it cannot be used."""
    if request.network not in buildkit.NETWORKS:
        return None
    buildx = buildkit.find_buildx()
    if not buildx:
        return None
    if would_record_a_login(request, api.api_version):
        progress.note("BuildKit would record your proxy's or mirror's login; using the SDK's builder.")
        return None
    try:
        return buildkit.build(api, buildx, request, progress)
    except DoesNotStart:
        progress.note("buildx cannot build on this engine; using the SDK's builder.")
        return None


def _required_buildx(api: Api, request: BuildRequest, backend: Backend | None) -> list[str]:
    """Return the command for buildx, or raise with the reason why BuildKit cannot build this.

    The SDK's builder never takes its place for a cache, which it would ignore.
    """
    has_cache = bool(request.cache_from or request.cache_to)
    without = "leave out --cache-from and --cache-to" if has_cache else "use `--backend sdk`"
    if backend == "sdk":
        raise BadInput("--cache-from and --cache-to need BuildKit", f"Use `--backend buildkit`, or {without}.")
    if api.capabilities.is_podman:
        raise BadInput("Podman has no BuildKit", f"Build on Docker, or {without}.")
    if request.network not in buildkit.NETWORKS:
        raise BadInput(f"BuildKit cannot build on the network {request.network}", f"Leave out --network, or {without}.")
    buildx = buildkit.find_buildx()
    if not buildx:
        raise Unavailable("BuildKit needs `docker buildx`, which this host lacks", f"Install it, or {without}.")
    if backend is None and would_record_a_login(request, api.api_version):
        summary = "a cache needs BuildKit, which would record your proxy's or mirror's login on this engine"
        raise BadInput(summary, f"Accept that with `--backend buildkit`, or {without}.")
    return buildx


def would_record_a_login(request: BuildRequest, api_version: str) -> bool:
    """Return whether BuildKit's history would keep a login from the build's arguments."""
    keeps_history = version_gte(api_version, FIRST_API_WITH_BUILD_HISTORY)
    return keeps_history and any(has_login(value) for value in request.arguments.values())
