"""Runs the probes in a throwaway container of an image."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from builder.engine import jit_cache
from builder.engine.client import PLATFORM, LocalImage
from builder.engine.connection import Engine
from builder.engine.container import CannotStart, Container
from builder.gpus.nvml import why_no_gpu
from builder.gpus.selection import Selection
from builder.suites.targets.target import CheckTarget, NoGpu, ProbeSite, probe_files

# A volume, which is writable whatever the image's user and file system.
FOLDER = "/builder-checks"
# An error that only names libnvidia-ml.so can also be about the image's own copy, which is the image's fault.
ENGINE_HAS_NO_GPU = (
    r"could not select device driver|GPU vendor from CDI|unresolvable CDI devices|driver not loaded"
    r"|libnvidia-ml\.so[.\d]*: cannot open shared object|no adapters were found"
)
SLOWNESS_OF_EMULATION = 5


class InImage(CheckTarget):
    image: LocalImage

    def __init__(self, engine: Engine, image: LocalImage, python: str | None = None) -> None:
        self.engine = engine
        self.image = image
        self.python = python
        self.capabilities = engine.capabilities
        if self.capabilities.is_emulating:
            self.slowness = SLOWNESS_OF_EMULATION

    @contextmanager
    def open(self) -> Iterator[ProbeSite]:
        # An engine whose default runtime is NVIDIA's would else mount its driver, and hide the image's own.
        with self._start(environment={"NVIDIA_VISIBLE_DEVICES": "void"}) as container:
            _copy_probes(container)
            yield ProbeSite(container, FOLDER)

    @contextmanager
    def open_with_gpus(self, selection: Selection, keeps_jit: bool = True) -> Iterator[ProbeSite]:
        self._try_gpus(selection)
        binds = [self.engine.jit_volume()] if keeps_jit else []
        with self._start(gpus=selection, binds=binds) as container:
            environment = _make_jit_cache(container) if keeps_jit else {}
            _copy_probes(container)
            yield ProbeSite(container, FOLDER, environment)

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


def _copy_probes(container: Container) -> None:
    container.put(FOLDER, probe_files() | {"tmp/": ""})


def _make_jit_cache(container: Container) -> dict[str, str]:
    """Make a folder for the container's user in the cache's volume, and return the variables that name it."""
    user = container.run(["id", "-u"]).stdout.decode().strip()
    container.put(jit_cache.FOLDER, {f"{user}/": ""})
    return jit_cache.environment(f"{jit_cache.FOLDER}/{user}")
