"""Builds an image, checks it, and only then gives it its tag."""

import hashlib
from dataclasses import dataclass

import docker

from builder.catalog.choices import Backend, Flavor
from builder.catalog.images import ImageDefinition
from builder.catalog.lock import Lock
from builder.catalog.report import Report
from builder.engine.bases import Bases
from builder.engine.build import build_image
from builder.engine.client import LocalImage, local_image, tag_image
from builder.engine.pull import ImageUnavailable
from builder.engine.route import check_exists, needs_host_network
from builder.engine.steps import BuildRequest
from builder.host.certificates import public_roots
from builder.host.network import NetworkSettings
from builder.render.context import SCRIPTS_IN_CONTEXT, Context, context
from builder.render.dockerfile import NEWLINE_ARGUMENT, dockerfile
from builder.support.errors import Unavailable
from builder.support.progress import Progress
from builder.workflows import records
from builder.workflows.fingerprint import recipe_digest


@dataclass(frozen=True)
class BuildOptions:
    repository: str
    flavor: Flavor | None
    """None is auto, as it is for the backend."""
    pull: bool
    backend: Backend | None
    test: bool = True
    cache: bool = True
    network: str | None = None
    recheck: bool = False
    """Whether to check an image that has passed these very checks before."""


@dataclass(frozen=True)
class Built:
    flavor: Flavor
    id: str
    size: int
    report: Report | None
    tag: str | None
    """None if a check failed."""


def build(
    api: docker.APIClient,
    image: ImageDefinition,
    lock: Lock,
    options: BuildOptions,
    network: NetworkSettings,
    progress: Progress,
) -> Built:
    if options.flavor:
        # A flavor that cannot have this variant is refused before its base is fetched.
        dockerfile(image.name, lock, options.flavor)
    if options.network:
        check_exists(api, options.network)
    flavor, bases = _flavor_and_bases(Bases(api, network, progress, options.pull), lock, options.flavor)
    recipe = _recipe(api, image, lock, flavor, bases)
    if options.cache and recipe and (made := local_image(api, records.built_from(recipe))):
        progress.begin("Every layer")
        progress.end("Every layer", "cached")
    else:
        job = _job(api, context(image, lock, flavor), bases, options, network, progress)
        if not (made := local_image(api, build_image(api, job, options.backend, progress))):
            raise Unavailable("the image was removed as soon as it was built", "Build again, with no prune running.")
        if recipe:
            records.note_recipe(recipe, made.id)

    report = _check(api, made, options.recheck, progress) if options.test else None
    if report and report.failed:
        return Built(flavor, made.id, made.size, report, tag=None)
    tag_image(api, made.id, tag := image.tag(options.repository, flavor, lock.variant))
    return Built(flavor, made.id, made.size, report, tag)


def _recipe(
    api: docker.APIClient, image: ImageDefinition, lock: Lock, flavor: Flavor, bases: dict[str, str]
) -> str | None:
    """All that decides the image. None with copied files, of which the engine is the quicker judge."""
    if lock.spec.files:
        return None
    parts = [recipe_digest(image, lock, flavor), *(api.inspect_image(base)["Id"] for base in bases.values())]
    return hashlib.sha256("".join(parts).encode()).hexdigest()


def _job(
    api: docker.APIClient,
    files: Context,
    bases: dict[str, str],
    options: BuildOptions,
    network: NetworkSettings,
    progress: Progress,
) -> BuildRequest:
    engine_network = options.network
    if not engine_network and needs_host_network(api, bases["DEBIAN_IMAGE"], network):
        progress.note("The engine's default network does not reach the package servers; building on the host's.")
        engine_network = "host"
    if any(url.startswith("https:") for name, url in network.addresses.items() if name.startswith("BUILDER_APT")):
        # Debian's base trusts no CA until apt has fetched ca-certificates.
        files = files | {f"{SCRIPTS_IN_CONTEXT}/public-roots.pem": public_roots()}
    arguments = bases | network.build_arguments()
    if NEWLINE_ARGUMENT in str(files["Dockerfile"]):
        arguments[NEWLINE_ARGUMENT] = "\n"
    return BuildRequest(files, arguments, engine_network, options.cache)


def _check(api: docker.APIClient, made: LocalImage, recheck: bool, progress: Progress) -> Report:
    progress.begin("Checks")
    if not recheck and (earlier := records.last_report(made.id, of_this_code=True)) and not earlier.failed:
        progress.end("Checks", "cached")
        return earlier
    # pytest takes as long to import as all the rest of a build in which nothing has changed.
    from builder.suites.inspection import CheckOptions
    from builder.suites.runner import run_suites
    from builder.suites.targets import InImage

    report = run_suites(
        InImage(api, made), CheckOptions(gpus=None), lambda c: progress.line(f"{c.status} {c.id}: {c.detail}")
    )
    progress.end("Checks", "failed" if report.failed else "done")
    return report


def _flavor_and_bases(bases: Bases, lock: Lock, wanted: Flavor | None) -> tuple[Flavor, dict[str, str]]:
    if not wanted and lock.devel and lock.devel.nvidia is None:
        bases.progress.note(f"The nvidia flavor has no nvcc for CUDA {lock.stack.cuda}; building the portable one.")
    elif wanted != "portable":
        try:
            cuda = bases.get(lock.stack.nvidia.base.image)
        except ImageUnavailable as unavailable:
            if wanted:
                raise
            bases.progress.note(f"{unavailable.reason}; building the portable flavor: {_differences(lock)}.")
        else:
            return "nvidia", {"CUDA_IMAGE": cuda, "DEBIAN_IMAGE": bases.debian()}
    return "portable", {"DEBIAN_IMAGE": bases.debian()}


def _differences(lock: Lock) -> str:
    loses_tensorrt = lock.tensorrt("nvidia") and not lock.tensorrt("portable")
    return "Debian 12, NVIDIA's libraries from conda-forge and PyPI" + (", no TensorRT" if loses_tensorrt else "")
