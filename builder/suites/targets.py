"""Where the probes run: in a container of an image, or on this machine. All else is the same for both."""

import os
import platform
import re
import subprocess
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import pynvml

from builder.engine import jit_cache
from builder.engine.client import PLATFORM, LocalImage
from builder.engine.connection import Engine
from builder.engine.container import CannotStart, Container
from builder.gpus.nvml import DriverInfo, why_no_gpu
from builder.gpus.selection import Selection
from builder.support.errors import BadInput, Unavailable
from builder.support.locations import PROBES
from builder.support.process import Output

PACKAGE = "builder_probes"
# An error that only names libnvidia-ml.so can also be about the image's own copy, which is the image's fault.
NO_GPU = (
    r"could not select device driver|GPU vendor from CDI|unresolvable CDI devices|driver not loaded"
    r"|libnvidia-ml\.so[.\d]*: cannot open shared object|no adapters were found"
)


class NoGpu(Exception):
    """The reason."""


class Runner(Protocol):
    def run(self, command: Sequence[str], environment: Mapping[str, str] | None = None) -> Output: ...


@dataclass(frozen=True)
class ProbeSite:
    runner: Runner
    folder: str
    """It holds the probes, and a `tmp` that any user can write to."""
    environment: Mapping[str, str] = field(default_factory=dict)
    """What to set on top of the image's or this machine's."""


class CheckTarget(ABC):
    """What is checked."""

    image: LocalImage | None = None
    python: str | None = None
    """The one that the user named."""
    slowness = 1

    @abstractmethod
    def open(self) -> AbstractContextManager[ProbeSite]: ...

    @abstractmethod
    def open_with_gpus(self, selection: Selection, keeps_jit: bool = True) -> AbstractContextManager[ProbeSite]:
        """Raises NoGpu where there is none to be had. `keeps_jit` gives the driver a cache that lasts."""


class InImage(CheckTarget):
    # A volume, which is writable whatever the image's user and file system.
    FOLDER = "/builder-checks"
    image: LocalImage

    def __init__(self, engine: Engine, image: LocalImage, python: str | None = None) -> None:
        self.engine, self.image, self.python = engine, image, python
        self.capabilities = engine.capabilities
        self.slowness = 5 if self.capabilities.is_emulating else 1

    @contextmanager
    def open(self) -> Iterator[ProbeSite]:
        # An engine whose default runtime is NVIDIA's would else mount its driver, and hide the image's own.
        with self._start(environment={"NVIDIA_VISIBLE_DEVICES": "void"}) as container:
            yield self._furnished(container)

    @contextmanager
    def open_with_gpus(self, selection: Selection, keeps_jit: bool = True) -> Iterator[ProbeSite]:
        self._try_gpus(selection)
        binds = [self.engine.jit_volume()] if keeps_jit else []
        with self._start(gpus=selection, binds=binds) as container:
            environment = {}
            if keeps_jit:
                user = container.run(["id", "-u"]).stdout.decode().strip()
                container.put(jit_cache.FOLDER, {f"{user}/": ""})
                environment = jit_cache.environment(f"{jit_cache.FOLDER}/{user}")
            yield self._furnished(container, environment)

    def _try_gpus(self, selection: Selection) -> None:
        """The engine decides, not this host's NVML: it may be on another machine. A trial leaves no cache behind."""
        if self.capabilities.why_no_gpu:
            raise NoGpu(self.capabilities.why_no_gpu)
        try:
            with self._start(gpus=selection):
                pass
        except CannotStart as error:
            if re.search(NO_GPU, str(error)):
                raise NoGpu(why_no_gpu() or "the engine offers no GPU; `builder doctor` says what it lacks") from None
            raise

    def _start(self, **options: Any) -> AbstractContextManager[Container]:
        # Of an image for several platforms, an engine would start that for its own.
        is_foreign = self.capabilities.is_emulating and self.capabilities.store == "containerd"
        platform = PLATFORM if is_foreign and self.image.architecture == "amd64" else None
        return self.engine.start(self.image.id, scratch=self.FOLDER, platform=platform, **options)

    def _furnished(self, container: Container, environment: Mapping[str, str] | None = None) -> ProbeSite:
        container.put(self.FOLDER, _probes() | {"tmp/": ""})
        return ProbeSite(container, self.FOLDER, environment or {})


class OnThisMachine(CheckTarget):
    python: str

    def __init__(self, python: str) -> None:
        if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
            raise Unavailable("builder checks a local environment on Linux for x86-64 only", "On Windows, use WSL.")
        self.python = _interpreter(python)

    @contextmanager
    def open(self) -> Iterator[ProbeSite]:
        with tempfile.TemporaryDirectory(prefix="builder-checks-", ignore_cleanup_errors=True) as folder:
            for name in (PACKAGE, "tmp"):
                Path(folder, name).mkdir()
            for name, text in _probes().items():
                Path(folder, name).write_text(text, encoding="utf-8")
            with ExitStack() as running:
                yield ProbeSite(_Processes(running), folder, {"PYTHONDONTWRITEBYTECODE": "1"})

    @contextmanager
    def open_with_gpus(self, selection: Selection, keeps_jit: bool = True) -> Iterator[ProbeSite]:
        environment = _showing_only(selection)
        if keeps_jit:
            environment |= jit_cache.environment(str(jit_cache.on_host()))
        with self.open() as place:
            yield ProbeSite(place.runner, place.folder, {**place.environment, **environment})


def _showing_only(selection: Selection) -> dict[str, str]:
    """Return the variables under which CUDA sees only these of this machine's GPUs."""
    survey, variable = DriverInfo.of_host(), os.environ.get("CUDA_VISIBLE_DEVICES")
    if survey.why_no_gpu:
        raise NoGpu(survey.why_no_gpu)
    gpus = survey.selected(selection) if selection.devices else survey.visible(variable)[: selection.count]
    if any(device.startswith("MIG-") for device in selection.devices):
        return {"CUDA_VISIBLE_DEVICES": ",".join(selection.devices)}
    if len(gpus) < len(selection.named):
        have = ", ".join(f"{gpu.index} ({gpu.name})" for gpu in survey.gpus)
        summary = f"--gpus {selection} asks for a GPU that is not here"
        raise BadInput(summary, details=[f"This machine has {have}.", *(f"{each}." for each in survey.lost)])
    if not gpus:
        raise NoGpu(f"CUDA_VISIBLE_DEVICES={variable} hides every GPU")
    if selection.count and variable:
        return {"CUDA_VISIBLE_DEVICES": ",".join(variable.split(",")[: selection.count])}
    # By UUID, since CUDA and NVML may number them differently.
    return {"CUDA_VISIBLE_DEVICES": ",".join(gpu.uuid for gpu in gpus)} if selection.named else {}


class _Processes:
    """Runs commands here, and ends those that are still running when `running` closes."""

    def __init__(self, running: ExitStack) -> None:
        self._processes: list[subprocess.Popen[bytes]] | None = []
        running.callback(self._end)

    def run(self, command: Sequence[str], environment: Mapping[str, str] | None = None) -> Output:
        if self._processes is None:
            raise Unavailable("the checks have ended")
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(command, env={**os.environ, **(environment or {})}, **streams)  # type: ignore[call-overload]
        self._processes.append(process)
        stdout, stderr = process.communicate()
        return Output(process.returncode if process.returncode >= 0 else 128 - process.returncode, stdout, stderr)

    def _end(self) -> None:
        processes, self._processes = self._processes or [], None
        for process in processes:
            process.terminate()


def _interpreter(name: str) -> str:
    """Links are not followed: a venv's Python is a link to one that does not see its packages."""
    path = Path(name).expanduser().absolute()
    candidates = [path / "bin/python3", path / "bin/python", path]
    candidates += [Path(folder, name) for folder in os.get_exec_path() if "/" not in name]
    for candidate in candidates:
        if candidate.is_file() and os.access(candidate, os.X_OK):
            return str(candidate.absolute())
    raise BadInput(f"{name} is not a Python", "Give the path of an interpreter, or of a venv or conda environment.")


def _probes() -> dict[str, str]:
    paths = [*(path for path in PROBES.iterdir() if path.is_file()), Path(pynvml.__file__)]
    return {f"{PACKAGE}/{path.name}": path.read_text(encoding="utf-8") for path in paths}
