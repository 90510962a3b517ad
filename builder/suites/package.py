"""One framework under test: what it needs, what loads for it, and what the image's labels promise."""

import glob
import posixpath
from collections.abc import Collection
from concurrent.futures import Executor, Future
from functools import cached_property
from typing import Any, NoReturn

from builder.catalog.labels import ImageLabels
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.libraries import BUILDER_RESOURCE, Library, cuda_libraries, cudnn_of, tensorrt_libraries
from builder.needs.needs import Needs
from builder.suites.installed import Installed
from builder.suites.probing import Answer, ProbeDied, Prober
from builder.suites.verdicts import Failure, OptionalMissing, skip
from builder.suites.work import Performance, perform
from builder.support.versions import release


class PackageUnderTest:
    def __init__(
        self, prober: Prober, installed: Installed, needs: Needs, pins: ImageLabels, required: Collection[str]
    ) -> None:
        self.prober, self.installed, self.needs, self.pins, self.required = prober, installed, needs, pins, required
        self.framework = installed.framework
        self.tools = self.framework.tools(installed.version)
        self._begun: dict[str, Future[Answer]] = {}
        self._loaded: dict[str, dict[str, Any]] = {}

    def begin_work(self, background: Executor) -> None:
        """Importing a framework takes longest, so these two run beside the other probes."""
        self._on_cpu = background.submit(perform, self.prober, self.framework, "CPU", self.work)
        if not self.framework.why_no_rehearsal:
            self._begun["rehearse"] = background.submit(self.prober.ask, self.framework.probe, "rehearse")

    @property
    def on_cpu(self) -> Performance:
        return self._on_cpu.result()

    @cached_property
    def work(self) -> list[str]:
        def has_tensorrt() -> bool:
            return bool(self.tensorrt) and all("path" in self.load(Library(n)) for n in self.needs.tensorrt_libraries)

        return [name for name in self.framework.work if name != "tensorrt" or has_tensorrt()]

    def ask_framework(self, function: str, **arguments: Any) -> Answer:
        """A framework that does not import fails one check, not all."""
        if self._on_cpu.done():
            self.skip_unless_it_imports()
        try:
            begun = self._begun.get(function)
            return begun.result() if begun else self.prober.ask(self.framework.probe, function, **arguments)
        except ProbeDied:
            self.skip_unless_it_imports()
            raise

    def skip_unless_it_imports(self) -> None:
        if isinstance(self.on_cpu.started, ProbeDied):
            skip(f"not tried: {self.framework.title} does not import")

    @property
    def is_whole(self) -> bool:
        """Whether the image promises every optional part. Two frameworks may want one under two names."""
        return self.pins.ours and sum(bool(self.pins.get(f"framework.{key}")) for key in FRAMEWORKS) == 1

    def lacks(self, feature: str, cause: str, message: str) -> NoReturn:
        """What is optional is a warning, unless the user requires it or the image promises it."""
        is_required = self.is_whole or {feature, "all"} & set(self.required)
        raise (Failure if is_required else OptionalMissing)(cause, message)

    def load(self, library: Library) -> dict[str, Any]:
        """Its path and version, or an error. Each gets a new process, where nothing is loaded yet."""
        if library.name not in self._loaded:
            answer = self._load(library, [])
            # builder's own images promise that the loader alone finds everything.
            if "cannot open" in answer.get("error", "") and not self.pins.ours and self._preloaded:
                answer = self._load(library, self._preloaded)
            # An optional one that another library is linked against is in memory before anything asks for it.
            if "error" in answer and not library.essential and not self.pins.ours:
                brought = [path for each in self._loaded.values() for path in each.get("brings", [])]
                if copies := [path for path in brought if posixpath.basename(path) == library.name]:
                    answer = self._load(library, copies[:1])
            self._loaded[library.name] = answer
        return self._loaded[library.name]

    def _load(self, library: Library, preloaded: list[str]) -> dict[str, Any]:
        # A part is opened by its front library, which is then in memory with all that it needs.
        preloaded = preloaded or (self.load(library.opened_by)["preloaded"] if library.opened_by else [])
        arguments = {"name": library.name, "caller": self.caller(library), "preloaded": preloaded}
        try:
            answer = self.prober.ask("libraries", "load", **arguments).value
        except ProbeDied as death:
            answer = {"error": str(death)}
        if "path" in answer and library.is_soname and answer["soname"] not in (library.name, library.plain_name):
            answer = {"error": f"{answer['path']} is really {answer['soname']}, so it is some other library"}
        return dict(answer, preloaded=preloaded)

    @cached_property
    def _preloaded(self) -> list[str]:
        """What the framework opens by its full path, and the loader then knows by name."""
        if not self.framework.preloads:
            return []
        answer = self.prober.attempt(self.framework.probe, "preloaded")
        return [] if answer.ending else list(answer.value)

    def caller(self, library: Library) -> str:
        path: str | None = self.load(library.opened_by).get("path") if library.opened_by else None
        return path or str(self.installed.loader)

    def is_absent(self, library: Library) -> bool:
        return str(self.load(library).get("error")).startswith(f"{library.name}: cannot open")

    def is_bundled(self, library: Library) -> bool:
        """Inside the framework's own package, where only the framework looks."""
        return str(self.load(library).get("path")).startswith(f"{posixpath.dirname(str(self.installed.loader))}/")

    def is_among_packages(self, path: str) -> bool:
        """Also for a link to there, as libnvrtc.so is."""
        root = self.installed.package.root
        if path.startswith(f"{root}/"):
            return True
        real, real_root = self.prober.host.check_output("readlink -f -- %s %s", path, root).splitlines()
        return bool(real.startswith(f"{real_root}/"))

    @cached_property
    def tensorrt(self) -> str | None:
        """The version that the image should have: the pinned one, or else any that is there."""
        first = [Library(name) for name in self.needs.tensorrt_libraries[:1]]
        if first and (pinned := self.pins.get("tensorrt")):
            return pinned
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
        return dict(self.ask_framework("load_backend").value)

    def compile_kernel(self, nvrtc: Library) -> dict[str, Any]:
        arguments = {"name": nvrtc.name, "caller": self.caller(nvrtc), "preloaded": self.load(nvrtc)["preloaded"]}
        return dict(self.prober.ask("libraries", "compile_kernel", **arguments).value)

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
