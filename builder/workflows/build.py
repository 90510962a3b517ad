"""`builder build`: lock, choose the bases, render, build, check, and only then tag."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from builder.catalog.choices import Backend, Flavor, Variant, tag_name
from builder.catalog.images import ImageDefinition, find, stack_name
from builder.catalog.lock import Lock
from builder.catalog.report import Report
from builder.engine.client import LocalImage
from builder.engine.connection import Engine, connect
from builder.engine.steps import BuildRequest
from builder.host.cache_address import CacheAddress
from builder.host.certificates import public_roots
from builder.host.logs import open_progress
from builder.host.network import NetworkSettings
from builder.render.context import SCRIPTS_IN_CONTEXT, BuildContext, context
from builder.render.filters import NEWLINE_ARGUMENT
from builder.render.local import local_copies
from builder.support.errors import BuilderError, Unavailable
from builder.support.progress import Progress
from builder.workflows import Say, records
from builder.workflows.bases import ChosenBases, choose_bases
from builder.workflows.build_checks import check_built
from builder.workflows.fingerprint import Fingerprint
from builder.workflows.locks import locks_to_build
from builder.workflows.sif import check_can_write, write_sif
from builder.workflows.tags import push_as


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
    timeout: int | None = None
    """That of each probe, if the user sets it."""
    recheck: bool = False
    """Whether to check an image that has passed these very checks before."""
    cache_from: Sequence[CacheAddress] = ()
    cache_to: Sequence[CacheAddress] = ()
    sif: Path | None = None
    """The file for Apptainer that an image becomes, once it has its tag."""


@dataclass(frozen=True)
class Built:
    name: str
    flavor: Flavor
    variant: Variant
    image: LocalImage
    report: Report | None
    """None if it was not checked."""
    tag: str | None
    """None if a check failed."""
    log: Path


def build(
    names: Sequence[str], variant: Variant | None, options: BuildOptions, locked: bool, say: Say
) -> Iterator[Built]:
    images = find(names)
    if options.sif:
        check_can_write(options.sif, len(images))
    locks = locks_to_build(images, locked, say, variant)
    with connect() as engine:
        for image, lock in locks.items():
            yield build_image(engine, image, lock, options, say)


def build_image(engine: Engine, image: ImageDefinition, lock: Lock, options: BuildOptions, say: Say) -> Built:
    """Build one image, with a log of its own."""
    network = NetworkSettings.of_host().with_indexes(image.asked.indexes, image.asked.link_pages)
    progress = open_progress(image.name)
    say(f"Building {image.name}; the full log is {progress.log_path}")
    try:
        with progress:
            return _Build(engine, options, network, progress).run(image, lock)
    except BuilderError as error:
        root = _of_a_failing_index(error, network) or error
        root.log = progress.log_path
        raise root from None


def _of_a_failing_index(error: BuilderError, network: NetworkSettings) -> BuilderError | None:
    """Return the error that names the index, if that is why a step failed. An installer may only miss a package."""
    if error.code not in ("wheel-not-found", "download-refused", "download-failed", "hash-mismatch"):
        return None
    # This takes longer to import than a build in which nothing has changed takes to run.
    from builder.lock.index import bad_answer_of_an_index

    return bad_answer_of_an_index(network)


@dataclass(frozen=True)
class _Build:
    engine: Engine
    options: BuildOptions
    network: NetworkSettings
    progress: Progress

    def run(self, image: ImageDefinition, lock: Lock) -> Built:
        engine, options = self.engine, self.options
        if options.network:
            engine.check_network(options.network)
        bases = choose_bases(
            engine, lock, options.flavor or image.spec.flavor, options.pull, self.network, self.progress
        )
        files = context(image, lock, bases.flavor)

        fingerprint = Fingerprint.without_copied_files(lock, files, bases.ids)
        made = self._earlier_image(lock, fingerprint) or self._new_image(image.name, lock, files, bases)
        records.note_built(made.id, fingerprint)

        report = None
        if options.test:
            report = check_built(engine, made, lock, options.timeout, options.recheck, self.progress)
        tag = None if report and report.failed else image.tag(options.repository, bases.flavor, lock.variant)
        if tag:
            engine.tag(made.id, tag)
            self._hand_on(made, _caches_of(image.name, lock, bases.flavor, options.cache_to))
        return Built(image.name, bases.flavor, lock.variant, made, report, tag, self.progress.log_path)

    def _hand_on(self, made: LocalImage, caches: Sequence[CacheAddress]) -> None:
        if not self.engine.capabilities.exports_build_cache:
            for address in caches:
                if address.settings:
                    self.progress.note(f"Docker's classic store has no use for {', '.join(address.settings)}.")
                push_as(self.engine, made.id, address.reference, self.progress)
        if self.options.sif:
            write_sif(self.engine, made.id, self.options.sif, self.progress)

    def _earlier_image(self, lock: Lock, fingerprint: Fingerprint) -> LocalImage | None:
        """Return the image that this build would make again, if the engine still has it."""
        # Only the engine knows whether copied files have changed, and only a build makes a cache.
        if not self.options.cache or lock.spec.files or local_copies(lock) or self.options.cache_to:
            return None
        image_id = records.last_built_from(fingerprint)
        earlier = self.engine.image(image_id) if image_id else None
        if earlier:
            self.progress.begin("Every layer")
            self.progress.end("Every layer", "cached")
        return earlier

    def _new_image(self, name: str, lock: Lock, files: BuildContext, bases: ChosenBases) -> LocalImage:
        if self._has_https_apt_mirror():
            # Debian's base trusts no CA until apt has fetched ca-certificates.
            files = files | {f"{SCRIPTS_IN_CONTEXT}/public-roots.pem": public_roots()}
        network = self.network
        if len(lock.compiled) > 1:
            # BuildKit runs their stages side by side. As an argument of its own, the number would void their cache.
            network = replace(network, options=network.options | {"BUILDER_COMPILES": str(len(lock.compiled))})
        arguments = bases.arguments | network.build_arguments()
        if NEWLINE_ARGUMENT in str(files["Dockerfile"]):
            arguments[NEWLINE_ARGUMENT] = "\n"
        request = BuildRequest(
            files,
            arguments,
            self._engine_network(bases),
            self.options.cache,
            cache_from=_caches_of(name, lock, bases.flavor, self.options.cache_from),
            cache_to=_caches_of(name, lock, bases.flavor, self.options.cache_to),
        )

        made = self.engine.image(self.engine.build(request, self.options.backend, self.progress))
        if not made:
            raise Unavailable("the image was removed as soon as it was built", "Build again, with no prune running.")
        return made

    def _has_https_apt_mirror(self) -> bool:
        mirrors = [url for name, url in self.network.addresses.items() if name.startswith("BUILDER_APT")]
        return any(url.startswith("https:") for url in mirrors)

    def _engine_network(self, bases: ChosenBases) -> str | None:
        """Return the name of the engine's network to build on, or None for its default one."""
        if self.options.network:
            return self.options.network
        if self.engine.needs_host_network(bases.debian, self.network):
            note = "The engine's default network does not reach the package servers; building on the host's."
            self.progress.note(note)
            return "host"
        return None


def _caches_of(name: str, lock: Lock, flavor: Flavor, addresses: Sequence[CacheAddress]) -> list[CacheAddress]:
    """A tag holds one build's cache. So each image has its own, and shares another with those of its CUDA."""
    tags = [tag_name(each, flavor, lock.variant) for each in (name, stack_name(lock))]
    return [tagged for address in addresses for tagged in address.with_tags([f"cache-{tag}" for tag in tags])]
