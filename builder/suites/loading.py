"""Opens NVIDIA's libraries as a framework would, and remembers how each one fared."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from builder.needs.libraries import Library
from builder.suites.backend import TimedOut
from builder.suites.installed import InstalledFramework
from builder.suites.probing import Answer, ProbeDied, Prober


@dataclass(frozen=True)
class LoadResult:
    """It has either an `error`, or a `path` and what the library says of itself."""

    library: Library
    preloaded: Sequence[str]
    """The libraries that were opened by their full paths beforehand."""
    error: str | None = None
    path: str | None = None
    soname: str | None = None
    version: str | None = None
    built_for: str | None = None
    """The CUDA of its build. Only cuDNN tells."""
    brings: Sequence[str] = ()
    """The paths of all that came into memory with it."""

    @property
    def is_absent(self) -> bool:
        """Whether the loader finds no such file, as opposed to one that does not load."""
        return self.error is not None and self.error.startswith(f"{self.library.name}: cannot open")


@dataclass(frozen=True)
class Compilation:
    """What NVRTC made of a small kernel."""

    error: str | None = None
    ptx: str = ""
    brings: Sequence[str] = ()
    """The paths of NVIDIA's libraries that were in memory afterwards."""


class Opener:
    def __init__(self, prober: Prober, installed: InstalledFramework, is_builders_image: bool) -> None:
        self._prober = prober
        self._installed = installed
        self._is_builders_image = is_builders_image
        self._results: dict[str, LoadResult] = {}
        self._timeouts: dict[str, TimedOut] = {}

    def load(self, library: Library) -> LoadResult:
        """Return how the library loads. Each gets a new process, where nothing is loaded yet."""
        if library.name in self._timeouts:
            raise self._timeouts[library.name]
        if library.name not in self._results:
            try:
                self._results[library.name] = self._load_by_any_means(library)
            except TimedOut as timeout:
                self._timeouts[library.name] = timeout
                raise
        return self._results[library.name]

    def compile_kernel(self, nvrtc: Library) -> Compilation:
        caller = self._caller_of(nvrtc)
        preloaded = self.load(nvrtc).preloaded
        answer = self._prober.ask("libraries", "compile_kernel", name=nvrtc.name, caller=caller, preloaded=preloaded)
        return Compilation(**answer.value)

    def _load_by_any_means(self, library: Library) -> LoadResult:
        # A part is opened by its front library, which is then in memory with all that it needs.
        preloaded = self.load(library.opened_by).preloaded if library.opened_by else []
        result = self._load_after(preloaded, library)
        # builder's own images promise that the loader alone finds everything.
        if self._is_builders_image:
            return result
        if result.error and "cannot open" in result.error and self._preloaded_by_framework:
            result = self._load_after(self._preloaded_by_framework, library)
        # An optional one that another library is linked against is in memory before anything asks for it.
        if result.error and not library.essential:
            copy = self._copy_brought_by_another(library)
            if copy:
                result = self._load_after([copy], library)
        return result

    def _load_after(self, preloaded: Sequence[str], library: Library) -> LoadResult:
        caller = self._caller_of(library)
        try:
            answer = self._prober.ask("libraries", "load", name=library.name, caller=caller, preloaded=preloaded)
        except ProbeDied as death:
            return LoadResult(library, preloaded, error=str(death))
        result = LoadResult(library, preloaded, **answer.value)
        if result.path and library.is_soname and result.soname not in (library.name, library.plain_name):
            error = f"{result.path} is really {result.soname}, so it is some other library"
            return LoadResult(library, preloaded, error=error)
        return result

    def _caller_of(self, library: Library) -> str | None:
        """Return the binary that opens the library, whose search path counts."""
        if library.opened_by:
            front = self.load(library.opened_by)
            if front.path:
                return front.path
        return self._installed.loader

    @property
    def _preloaded_by_framework(self) -> list[str]:
        """What the framework opens by its full path, and the loader then knows by name."""
        if not self._installed.framework.preloads:
            return []
        answer = self._answer_on_preloading
        if answer.timed_out:
            raise answer.death()
        return [] if answer.ending else list(answer.value)

    @cached_property
    def _answer_on_preloading(self) -> Answer:
        return self._prober.attempt(self._installed.framework.probe, "preloaded")

    def _copy_brought_by_another(self, library: Library) -> str | None:
        # A copy of the results, since another thread may add to them.
        for result in list(self._results.values()):
            for path in result.brings:
                if posixpath.basename(path) == library.name:
                    return path
        return None
