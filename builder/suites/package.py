"""One framework under test: what it needs, what loads for it, and what the image's labels promise."""

import glob
import posixpath
from collections.abc import Collection
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

from builder.catalog.labels import ImageLabels
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.libraries import BUILDER_RESOURCE, Library, cuda_libraries, cudnn_of, tensorrt_libraries
from builder.needs.needs import Needs
from builder.suites.backend import TimedOut
from builder.suites.installed import InstalledFramework
from builder.suites.loading import LoadResult, Opener
from builder.suites.probing import Answer, ProbeDied, Prober
from builder.suites.verdicts import Failure, OptionalMissing, skip
from builder.suites.work import Performance, perform
from builder.support.versions import release


@dataclass(frozen=True)
class Backend:
    """What a framework tells once it has loaded all of its GPU code."""

    found: str
    """A phrase for the report."""
    cudnn: int
    """The major version."""
    in_use: list[str]
    """The paths of NVIDIA's libraries in its process."""


class PackageUnderTest:
    def __init__(
        self, prober: Prober, installed: InstalledFramework, needs: Needs, pins: ImageLabels, required: Collection[str]
    ) -> None:
        self.prober = prober
        self.installed = installed
        self.needs = needs
        self.pins = pins
        self.required = required
        """The optional features that the user asked for with --require."""
        self.framework = installed.framework
        self.tools = self.framework.tools(installed.version)
        self.opener = Opener(prober, installed, is_builders_image=pins.ours)
        self._begun: dict[str, Future[Answer]] = {}

    # What is promised

    @property
    def promises_everything(self) -> bool:
        """Whether the image promises every optional part. Two frameworks may want one under two names.

        A slim image does without some, and gets a warning for each.
        """
        pinned_frameworks = [key for key in FRAMEWORKS if self.pins.get(f"framework.{key}")]
        return self.pins.ours and len(pinned_frameworks) == 1 and not self.pins.get("left-out")

    @property
    def is_built_without_ptxas(self) -> bool:
        """Whether this is builder's image, and neither its flavor nor the framework's wheels have a ptxas."""
        return self.pins.ours and not self.pins.get("ptxas") and not self.needs.own_cuda

    def user_requires(self, feature: str) -> bool:
        return feature in self.required or "all" in self.required

    def lacks(self, cause: str, message: str, feature: str = "all") -> NoReturn:
        """End a check with a warning, or with a failure if the user requires the feature or the image promises it."""
        if self.promises_everything or self.user_requires(feature):
            raise Failure(cause, message)
        raise OptionalMissing(cause, message)

    # The framework itself

    def begin_work(self, background: Executor) -> None:
        """Start the two probes that import the framework. That takes longest, so they run beside the others."""
        self._on_cpu = background.submit(perform, self.prober, self.framework, "CPU", self.work)
        if not self.framework.why_not_rehearsed(self.needs):
            self._begun["rehearse"] = background.submit(self.prober.ask, self.framework.probe, "rehearse")

    @property
    def on_cpu(self) -> Performance:
        return self._on_cpu.result()

    @cached_property
    def work(self) -> list[str]:
        """The names of the computations that it is given."""
        names = list(self.framework.work)
        if "tensorrt" in names and not self._tensorrt_loads():
            names.remove("tensorrt")
        return names

    def ask_framework(self, function: str, **arguments: Any) -> Answer:
        """Call the framework's own probe. Skip if the framework does not import, which fails one check, not all."""
        if self._on_cpu.done():
            self.skip_unless_it_imports()
        try:
            if function in self._begun:
                return self._begun[function].result()
            return self.prober.ask(self.framework.probe, function, **arguments)
        except (ProbeDied, TimedOut):
            self.skip_unless_it_imports()
            raise

    def skip_unless_it_imports(self) -> None:
        if isinstance(self.on_cpu.started, ProbeDied):
            skip(f"not tried: {self.framework.title} does not import")
        if isinstance(self.on_cpu.started, TimedOut):
            skip(f"not tried: importing {self.framework.title} ran out of time")

    @cached_property
    def backend(self) -> Backend:
        return Backend(**self.ask_framework("load_backend").value)

    def files_in_site_packages(self, *patterns: str) -> list[str]:
        root = glob.escape(self.installed.distribution.root)
        return self.prober.files(*(f"{root}/{pattern}" for pattern in patterns))

    def is_in_site_packages(self, path: str) -> bool:
        """Return whether the file is there, or is a link to there, as libnvrtc.so is."""
        root = self.installed.distribution.root
        if path.startswith(f"{root}/"):
            return True
        real_path, real_root = self.prober.host.check_output("readlink -f -- %s %s", path, root).splitlines()
        return bool(real_path.startswith(f"{real_root}/"))

    # Its libraries

    def load(self, library: Library) -> LoadResult:
        return self.opener.load(library)

    def is_bundled(self, library: Library) -> bool:
        """Return whether the library is inside the framework's own package, where only the framework looks."""
        path = self.load(library).path
        if not path or not self.installed.loader:
            return False
        return path.startswith(f"{posixpath.dirname(self.installed.loader)}/")

    @cached_property
    def libraries(self) -> list[Library]:
        """All that will be loaded for it, each once."""
        named = cuda_libraries(self.needs)
        # The check of the library that took too long says so.
        with suppress(TimedOut):
            named += self._further_cudnn_parts()
            if self.nvinfer and self.tensorrt:
                resources = self._names_beside(self.nvinfer, f"{BUILDER_RESOURCE}*.so.{self.tensorrt}")
                named += tensorrt_libraries(self.needs, self.tensorrt, resources)
        # A library that is named twice counts as what it is first.
        by_name: dict[str, Library] = {}
        for library in named:
            by_name.setdefault(library.name, library)
        return list(by_name.values())

    @property
    def nvinfer(self) -> Library | None:
        """TensorRT's main library, unless the framework loads none."""
        if not self.needs.tensorrt_libraries:
            return None
        return Library(self.needs.tensorrt_libraries[0])

    @cached_property
    def tensorrt(self) -> str | None:
        """The version that the image should have: the pinned one, or else any that is there."""
        if not self.nvinfer:
            return None
        if pinned := self.pins.get("tensorrt"):
            return pinned
        found = self.load(self.nvinfer)
        if found.is_absent:
            return None
        return found.version or self.needs.tensorrt

    def _tensorrt_loads(self) -> bool:
        try:
            return bool(self.tensorrt) and all(self.load(Library(name)).path for name in self.needs.tensorrt_libraries)
        except TimedOut:
            # The check of TensorRT says so.
            return False

    def _further_cudnn_parts(self) -> list[Library]:
        """Return the parts that cuDNN 9 has gained. It names some that it does not ship, so only its folder tells."""
        cudnn = cudnn_of(self.needs)
        if not cudnn or release(self.needs.cudnn) < (9,):
            return []
        return [Library(name, opened_by=cudnn) for name in self._names_beside(cudnn, "libcudnn_*.so.9")]

    def _names_beside(self, library: Library, pattern: str) -> list[str]:
        """Return the names of the files that match a glob in the folder from which the library loads."""
        path = self.load(library).path
        if not path:
            return []
        folder = glob.escape(posixpath.dirname(path))
        return [posixpath.basename(found) for found in self.prober.files(f"{folder}/{pattern}")]
