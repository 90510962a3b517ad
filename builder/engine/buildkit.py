"""Builds with BuildKit, through buildx. The result has no tag."""

import json
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from docker.context.config import get_current_context_name

from builder.engine.api import Api
from builder.engine.buildkit_output import BuildxOutput
from builder.engine.capabilities import Capabilities
from builder.engine.client import PLATFORM, local_image
from builder.engine.steps import BuildRequest
from builder.host.state import note_made
from builder.support import process
from builder.support.files import write_tree
from builder.support.progress import Progress

NETWORKS = (None, "default", "host", "none")


def find_buildx() -> list[str] | None:
    """Return the command for Docker's plugin, or for the same program on PATH, where conda-forge puts it."""
    with suppress(OSError):
        version = process.run(["docker", "buildx", "version"])
        # Podman answers to the same words with another builder.
        if b"docker/buildx" in version.stdout:
            return ["docker", "buildx"]
    return ["docker-buildx"] if shutil.which("docker-buildx") else None


def build(api: Api, buildx: list[str], request: BuildRequest, progress: Progress) -> str:
    """Build an image, and return its id."""
    output = BuildxOutput(request, progress)
    with tempfile.TemporaryDirectory(prefix="builder-") as folder:
        # BuildKit keeps one copy of a folder by its name, but another of an archive for every build.
        context = Path(folder, "builder-context")
        write_tree(request.context, context)
        id_file = Path(folder, "id")
        metadata_file = Path(folder, "metadata.json")
        command = [*buildx, "build", f"--iidfile={id_file}", f"--metadata-file={metadata_file}", *_options(request)]
        command += _cache_options(request, api.capabilities)
        # Left running, buildx would hold a step that hangs, and the next build would wait for that step.
        status = process.follow([*command, context], output.read, _environment(request))
        if status != 0:
            raise output.failure()
        image_id = _id_on_engine(api, id_file, metadata_file)
    note_made(image_id)
    return image_id


def _options(request: BuildRequest) -> list[str]:
    options = ["--progress=plain", f"--platform={PLATFORM}", f"--network={request.network or 'default'}"]
    if not request.use_cache:
        options.append("--no-cache")
    # Other users can read a command line, so the values go in the environment.
    options += [f"--build-arg={name}" for name in request.arguments]
    return options


def _cache_options(request: BuildRequest, engine: Capabilities) -> list[str]:
    options = [f"--cache-from={address.for_buildx()}" for address in request.cache_from]
    if engine.exports_build_cache:
        # With `max`, the stages that compile are in it too.
        return options + [f"--cache-to={address.for_buildx('mode=max')}" for address in request.cache_to]
    return [*options, "--cache-to=type=inline"] if request.cache_to else options


def _environment(request: BuildRequest) -> dict[str, str]:
    return {
        **os.environ,
        **request.arguments,
        # The engine's own BuildKit is named after the context. One chosen by `buildx use` would not see the bases.
        "BUILDX_BUILDER": _context_name(),
        # With an attestation, an image would get a new id in every build.
        "BUILDX_NO_DEFAULT_ATTESTATIONS": "1",
    }


def _context_name() -> str:
    if os.environ.get("DOCKER_HOST"):
        return "default"
    return os.environ.get("DOCKER_CONTEXT") or get_current_context_name()


def _id_on_engine(api: Api, id_file: Path, metadata_file: Path) -> str:
    """Return the digest by which the engine knows the new image.

    The classic store knows an image by its configuration, and containerd's by its manifest. Before 0.36, buildx may
    write the first where the engine knows only the second.
    """
    written = id_file.read_text().strip()
    if local_image(api, written):
        return written
    metadata = json.loads(metadata_file.read_text())
    return str(metadata.get("containerimage.digest", written))
