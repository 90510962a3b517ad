"""The image under test: what is installed in it, what that needs, and what its labels promise."""

import glob
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import docker

from builder.engine.client import LocalImage
from builder.engine.container import CannotStart, start
from builder.errors import BadInput, Fault
from builder.labels import Pins
from builder.suites.installed import find_framework
from builder.suites.libraries import (
    BUILDER_RESOURCE,
    Library,
    cuda_libraries,
    cudnn_of,
    tensorrt_libraries,
)
from builder.suites.probing import ProbeDied, Prober
from builder.versions import release

# Far more than an import takes, since an Arm host runs it under emulation.
TIMEOUT = 300


class Target:
    def __init__(self, api: docker.APIClient, image: LocalImage, prober: Prober) -> None:
        self.api, self.image, self.prober = api, image, prober
        self.pins = Pins(image.labels)
        self.installed = find_framework(prober, Fault if self.pins.ours else BadInput)
        self.needs = self.installed.needs
        self._loaded: dict[str, dict[str, Any]] = {}

    def load(self, library: Library) -> dict[str, Any]:
        """Its path and version, or an error. Each gets a new process, where nothing is loaded yet."""
        if library.name not in self._loaded:
            try:
                answer = self.prober.ask("libraries", "load", name=library.name, caller=self.caller(library)).value
            except ProbeDied as death:
                answer = {"error": str(death)}
            self._loaded[library.name] = answer
        return self._loaded[library.name]

    def caller(self, library: Library) -> str:
        path: str | None = self.load(library.opened_by).get("path") if library.opened_by else None
        return path or self.installed.loader

    def is_absent(self, library: Library) -> bool:
        return str(self.load(library).get("error")).startswith(f"{library.name}: cannot open")

    def is_bundled(self, library: Library) -> bool:
        """Inside the framework's own package, where only the framework looks."""
        return str(self.load(library).get("path")).startswith(f"{posixpath.dirname(self.installed.loader)}/")

    @cached_property
    def tensorrt(self) -> str | None:
        """The version that the image should have: the pinned one, or else any that is there."""
        if pinned := self.pins.get("tensorrt"):
            return pinned
        first = [Library(name) for name in self.needs.tensorrt_libraries[:1]]
        if not first or self.is_absent(first[0]):
            return None
        return self.load(first[0]).get("version") or self.needs.tensorrt

    @cached_property
    def libraries(self) -> list[Library]:
        found = cuda_libraries(self.needs) + self._further_cudnn_parts()
        if self.tensorrt:
            resources = self._beside(self.needs.tensorrt_libraries[0], f"{BUILDER_RESOURCE}*.so.{self.tensorrt}")
            found += tensorrt_libraries(self.needs, self.tensorrt, map(posixpath.basename, resources))
        # A library that is named twice counts as what it is first.
        first = {library.name: library for library in reversed(found)}
        return [first[name] for name in dict.fromkeys(library.name for library in found)]

    @cached_property
    def backend(self) -> dict[str, Any]:
        """What the framework tells once it has loaded all of its GPU code."""
        return dict(self.prober.ask(self.installed.framework.probe, "load_backend").value)

    def files(self, *patterns: str) -> list[str]:
        return list(self.prober.ask("installed", "files", patterns=patterns).value)

    def _beside(self, library: str, pattern: str) -> list[str]:
        path = self.load(Library(library)).get("path")
        return self.files(f"{glob.escape(posixpath.dirname(path))}/{pattern}") if path else []

    def _further_cudnn_parts(self) -> list[Library]:
        """cuDNN 9 has gained parts over time. It names some that it does not ship, so only its folder tells."""
        cudnn = cudnn_of(self.needs)
        if not cudnn or release(self.needs.cudnn) < (9,):
            return []
        return [Library(posixpath.basename(path), cudnn) for path in self._beside(cudnn.name, "libcudnn_*.so.9")]


@contextmanager
def open_target(api: docker.APIClient, image: LocalImage) -> Iterator[Target]:
    try:
        with start(api, image.id) as container:
            yield Target(api, image, Prober(container, TIMEOUT))
    except CannotStart as error:
        raise Fault("the image does not start", str(error), "The checks need sh, sleep and timeout in it.") from None
