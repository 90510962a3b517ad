"""Runs the probes in a throwaway container of an image."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from typing import Any

from builder.engine import jit_cache
from builder.engine.client import PLATFORM, LocalImage
from builder.engine.connection import Engine
from builder.engine.container import CannotStart, Container
from builder.gpus.nvml import why_no_gpu
from builder.gpus.selection import Selection
from builder.suites.targets.start import ENTRYPOINT_SECONDS, start_of
from builder.suites.targets.target import CheckTarget, NoGpu, ProbeSite, probe_files
from builder.support.process import Output

# A volume, which is writable whatever the image's user and file system.
FOLDER = "/builder-checks"
# An error that only names libnvidia-ml.so can also be about the image's own copy, which is the image's fault.
ENGINE_HAS_NO_GPU = (
    r"could not select device driver|GPU vendor from CDI|unresolvable CDI devices|driver not loaded"
    r"|libnvidia-ml\.so[.\d]*: cannot open shared object|no adapters were found"
)
SLOWNESS_OF_EMULATION = 5
ROOT = "0"


class InImage(CheckTarget):
    image: LocalImage

    def __init__(
        self, engine: Engine, image: LocalImage, python: str | None = None, variables: Mapping[str, str] | None = None
    ) -> None:
        self.engine = engine
        self.image = image
        self.python = python
        self.variables = variables or {}
        self.capabilities = engine.capabilities
        if self.capabilities.is_emulating:
            self.slowness = SLOWNESS_OF_EMULATION

    @contextmanager
    def open(self) -> Iterator[ProbeSite]:
        # An engine whose default runtime is NVIDIA's would else mount its driver, and hide the image's own.
        with self._start(environment={**self.variables, "NVIDIA_VISIBLE_DEVICES": "void"}) as container:
            yield self._enter(container)

    @contextmanager
    def open_with_gpus(self, selection: Selection, keeps_jit: bool = True) -> Iterator[ProbeSite]:
        self._try_gpus(selection)
        binds = [self.engine.jit_volume()] if keeps_jit else []
        with self._start(gpus=selection, binds=binds, environment=self.variables) as container:
            site = self._enter(container)
            yield replace(site, environment=_make_jit_cache(container, site)) if keeps_jit else site

    def _enter(self, container: Container) -> ProbeSite:
        """Run the entrypoint, and return a site whose commands start as the image's own would."""
        container.put(FOLDER, probe_files() | {"tmp/": ""})
        site = ProbeSite(container, FOLDER)
        command = ["/bin/sh", site.script("run-entrypoint"), str(ENTRYPOINT_SECONDS * self.slowness)]
        start = start_of(self.image, lambda words: container.run([*command, *words]))
        if not start:
            raise CannotStart("a shell script does not run in it")
        first, process = start.first, start.process
        user = "" if process.user == first.user else process.user
        # sudo and `su -` drop LD_LIBRARY_PATH, among others.
        dropped = tuple(name for name in first.variables if name not in process.variables)
        runner = _AsStarted(container, user, process.variables, dropped)
        root = None
        if process.uid != ROOT:
            root = replace(runner, user=ROOT, variables={**process.variables, "HOME": "/root"})
        return replace(site, runner=runner, start=start, root=root)

    def _try_gpus(self, selection: Selection) -> None:
        """Raise NoGpu unless the engine starts a trial container with these GPUs.

        The engine decides, not this host's NVML: it may be on another machine. A trial leaves no cache behind.
        """
        if self.capabilities.why_no_gpu:
            raise NoGpu(self.capabilities.why_no_gpu)
        try:
            with self._start(gpus=selection):
                pass
        except CannotStart as error:
            if re.search(ENGINE_HAS_NO_GPU, str(error)):
                raise NoGpu(why_no_gpu() or "the engine offers no GPU; `builder doctor` says what it lacks") from None
            raise

    def _start(self, **options: Any) -> AbstractContextManager[Container]:
        # Of an image for several platforms, an engine would start that for its own.
        is_foreign = self.capabilities.is_emulating and self.capabilities.store == "containerd"
        platform = PLATFORM if is_foreign and self.image.architecture == "amd64" else None
        return self.engine.start(self.image.id, scratch=FOLDER, platform=platform, **options)


@dataclass(frozen=True)
class _AsStarted:
    """Runs commands in a container as its entrypoint would."""

    container: Container
    user: str
    variables: Mapping[str, str]
    dropped: tuple[str, ...]
    """The image's variables that the entrypoint does not hand on."""

    def run(self, command: Sequence[str], environment: Mapping[str, str] | None = None) -> Output:
        variables = {**self.variables, **(environment or {})}
        if unset := [word for name in self.dropped if name not in variables for word in ("-u", name)]:
            command = ["env", *unset, *command]
        return self.container.run(command, variables, self.user)


def _make_jit_cache(container: Container, site: ProbeSite) -> dict[str, str]:
    """Make a folder for the container's user in the cache's volume, and return the variables that name it."""
    user = site.runner.run(["id", "-u"]).stdout.decode().strip()
    container.put(jit_cache.FOLDER, {f"{user}/": ""})
    return jit_cache.environment(f"{jit_cache.FOLDER}/{user}")
