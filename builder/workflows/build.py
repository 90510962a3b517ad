"""Builds an image, checks it, and only then gives it its tag."""

import hashlib
from dataclasses import dataclass

from builder.catalog.choices import Backend, Flavor
from builder.catalog.images import ImageDefinition
from builder.catalog.lock import Lock
from builder.catalog.report import Report
from builder.engine.bases import Bases
from builder.engine.client import LocalImage
from builder.engine.connection import Engine
from builder.engine.pull import ImageUnavailable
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
    engine: Engine,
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
        engine.check_network(options.network)
    flavor, bases = _flavor_and_bases(engine.bases(network, progress, options.pull), lock, options.flavor)
    recipe = _recipe(engine, image, lock, flavor, bases)
    if options.cache and recipe and (made := engine.image(records.built_from(recipe))):
        progress.begin("Every layer")
        progress.end("Every layer", "cached")
    else:
        job = _job(engine, context(image, lock, flavor), bases, options, network, progress)
        if not (made := engine.image(engine.build(job, options.backend, progress))):
            raise Unavailable("the image was removed as soon as it was built", "Build again, with no prune running.")
        if recipe:
            records.note_recipe(recipe, made.id)

    report = _check(engine, made, options.recheck, progress) if options.test else None
    if report and report.failed:
        return Built(flavor, made.id, made.size, report, tag=None)
    engine.tag(made.id, tag := image.tag(options.repository, flavor, lock.variant))
    return Built(flavor, made.id, made.size, report, tag)


def _recipe(engine: Engine, image: ImageDefinition, lock: Lock, flavor: Flavor, bases: dict[str, str]) -> str | None:
    """All that decides the image. None with copied files, of which the engine is the quicker judge."""
    if lock.spec.files:
        return None
    parts = [
        recipe_digest(image, lock, flavor),
        *(found.id for base in bases.values() if (found := engine.image(base))),
    ]
    return hashlib.sha256("".join(parts).encode()).hexdigest()


def _job(
    engine: Engine,
    files: Context,
    bases: dict[str, str],
    options: BuildOptions,
    network: NetworkSettings,
    progress: Progress,
) -> BuildRequest:
    engine_network = options.network
    if not engine_network and engine.needs_host_network(bases["DEBIAN_IMAGE"], network):
        progress.note("The engine's default network does not reach the package servers; building on the host's.")
        engine_network = "host"
    if any(url.startswith("https:") for name, url in network.addresses.items() if name.startswith("BUILDER_APT")):
        # Debian's base trusts no CA until apt has fetched ca-certificates.
        files = files | {f"{SCRIPTS_IN_CONTEXT}/public-roots.pem": public_roots()}
    arguments = bases | network.build_arguments()
    if NEWLINE_ARGUMENT in str(files["Dockerfile"]):
        arguments[NEWLINE_ARGUMENT] = "\n"
    return BuildRequest(files, arguments, engine_network, options.cache)


def _check(engine: Engine, made: LocalImage, recheck: bool, progress: Progress) -> Report:
    progress.begin("Checks")
    if not recheck and (earlier := records.last_report(made.id, of_this_code=True)) and not earlier.failed:
        progress.end("Checks", "cached")
        return earlier
    # pytest takes as long to import as all the rest of a build in which nothing has changed.
    from builder.suites.inspection import CheckOptions
    from builder.suites.runner import run_suites
    from builder.suites.targets import InImage

    report = run_suites(
        InImage(engine, made), CheckOptions(gpus=None), lambda c: progress.line(f"{c.status} {c.id}: {c.detail}")
    )
    records.remember(report)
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
            bases.progress.note(f"{unavailable.summary}; building the portable flavor: {_differences(lock)}.")
        else:
            return "nvidia", {"CUDA_IMAGE": cuda, "DEBIAN_IMAGE": bases.debian()}
    return "portable", {"DEBIAN_IMAGE": bases.debian()}


def _differences(lock: Lock) -> str:
    loses_tensorrt = lock.tensorrt("nvidia") and not lock.tensorrt("portable")
    return "Debian 12, NVIDIA's libraries from conda-forge and PyPI" + (", no TensorRT" if loses_tensorrt else "")
