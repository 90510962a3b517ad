"""The image under test: what is installed in it, what that needs, and what its labels promise."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import docker

from builder.engine.client import LocalImage
from builder.engine.container import CannotStart, start
from builder.errors import BadInput, Fault
from builder.frameworks import FRAMEWORKS
from builder.frameworks.framework import Distribution, Framework
from builder.frameworks.needs import Needs
from builder.labels import Pins
from builder.suites.libraries import Library, cuda_libraries, tensorrt_libraries
from builder.suites.probing import ProbeDied, Prober

# Far more than an import takes, since an Arm host runs it under emulation.
TIMEOUT = 300


@dataclass(frozen=True)
class Installed:
    key: str
    framework: Framework
    version: str
    needs: Needs
    loader: str
    """The path of the binary that opens NVIDIA's libraries."""


class Target:
    def __init__(self, api: docker.APIClient, image: LocalImage, prober: Prober) -> None:
        self.api, self.image, self.prober = api, image, prober
        self.pins = Pins(image.labels)
        self.installed = self._find_framework()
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
        return cuda_libraries(self.needs) + (tensorrt_libraries(self.needs, self.tensorrt) if self.tensorrt else [])

    def _find_framework(self) -> Installed:
        error = Fault if self.pins.ours else BadInput
        remedy = "Name an image that has the GPU build of " + " or ".join(f.title for f in FRAMEWORKS.values()) + "."
        if not self.prober.python:
            raise error("the image has no Python on its PATH", remedy)
        for key, framework in FRAMEWORKS.items():
            try:
                found = self.prober.ask("installed", "distributions", names=framework.distributions).value
            except ProbeDied as death:
                raise Fault("the image's Python does not work, or is older than 3.6", str(death)) from None
            for name in (name for name in framework.distributions if name in found):
                return self._read(key, name, **found[name])
        raise error("the image has no framework that builder knows", remedy)

    def _read(self, key: str, name: str, version: str, root: str, files: list[str]) -> Installed:
        def read(path: str) -> bytes:
            return self.prober.host.run("cat -- %s", f"{root}/{path}").stdout_bytes

        framework, distribution = FRAMEWORKS[key], Distribution(name, version, files, read)
        needs, loader = framework.needs(distribution), distribution.find(framework.loader)
        if not needs or not loader:
            remedy = f"Install {framework.gpu_distribution(version)}=={version} in its place."
            raise Fault(f"the image's {name} {version} is not a whole GPU build", remedy)
        return Installed(key, framework, version, needs, f"{root}/{loader}")


@contextmanager
def open_target(api: docker.APIClient, image: LocalImage) -> Iterator[Target]:
    try:
        with start(api, image.id) as container:
            yield Target(api, image, Prober(container, TIMEOUT))
    except CannotStart as error:
        raise Fault("the image does not start", str(error), "The checks need sh, sleep and timeout in it.") from None
