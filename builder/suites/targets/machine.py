"""Runs the probes on this machine, with no Docker."""

import os
import platform
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from builder.engine import jit_cache
from builder.gpus.nvml import DriverInfo
from builder.gpus.selection import Selection
from builder.suites.targets.target import CheckTarget, NoGpu, ProbeSite, probe_files
from builder.support.errors import BadInput, Unavailable
from builder.support.files import write_tree
from builder.support.process import Output, tethered


class OnThisMachine(CheckTarget):
    python: str

    def __init__(self, python: str, variables: Mapping[str, str] | None = None) -> None:
        if platform.system() != "Linux" or platform.machine() != "x86_64":
            raise Unavailable("builder checks a local environment on Linux for x86-64 only", "On Windows, use WSL.")
        self.python = _find_interpreter(python)
        self.variables = variables or {}

    @contextmanager
    def open(self) -> Iterator[ProbeSite]:
        with tempfile.TemporaryDirectory(prefix="builder-checks-", ignore_cleanup_errors=True) as folder:
            write_tree(probe_files(), Path(folder))
            Path(folder, "tmp").mkdir()
            with closing(_LocalRunner(self.variables)) as runner:
                yield ProbeSite(runner, folder, {"PYTHONDONTWRITEBYTECODE": "1"})

    @contextmanager
    def open_with_gpus(self, selection: Selection, keeps_jit: bool = True) -> Iterator[ProbeSite]:
        environment = _variables_that_select(selection)
        if keeps_jit:
            environment |= jit_cache.environment(str(jit_cache.on_host()))
        with self.open() as site:
            yield replace(site, environment={**site.environment, **environment})


class _LocalRunner:
    """Runs commands for several threads. Closing it ends those that are still running."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        self._variables = variables
        self._lock = threading.Lock()
        self._started: list[subprocess.Popen[bytes]] = []
        self._is_closed = False

    def run(self, command: Sequence[str], environment: Mapping[str, str] | None = None) -> Output:
        variables = {**os.environ, **self._variables, **(environment or {})}
        with tethered(command, variables, stdin=subprocess.DEVNULL) as process:
            self._register(process)
            stdout, stderr = process.communicate()
        status = process.returncode
        if status < 0:
            # Python negates the number of the signal. A shell and an engine add 128 to it.
            status = 128 - status
        return Output(status, stdout, stderr)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        for process in self._started:
            process.terminate()

    def _register(self, process: "subprocess.Popen[bytes]") -> None:
        """Note a process for `close`. If that has been called already, raise, which makes `tethered` stop it."""
        with self._lock:
            if self._is_closed:
                raise Unavailable("the checks have ended")
            self._started.append(process)


def _variables_that_select(selection: Selection) -> dict[str, str]:
    """Return the variables under which CUDA sees only these of this machine's GPUs."""
    driver = DriverInfo.of_host()
    if driver.why_no_gpu:
        raise NoGpu(driver.why_no_gpu)
    if any(device.startswith("MIG-") for device in selection.devices):
        return {"CUDA_VISIBLE_DEVICES": ",".join(selection.devices)}

    already_visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    gpus = driver.selected(selection) if selection.devices else driver.visible(already_visible)[: selection.count]
    if len(gpus) < len(selection.named):
        raise _no_such_gpu(selection, driver)
    if not gpus:
        raise NoGpu(f"CUDA_VISIBLE_DEVICES={already_visible} hides every GPU")

    if not selection.named:
        return {}
    if selection.count and already_visible:
        devices = already_visible.split(",")[: selection.count]
    else:
        # By UUID, since CUDA and NVML may number them differently.
        devices = [gpu.uuid for gpu in gpus]
    return {"CUDA_VISIBLE_DEVICES": ",".join(devices)}


def _no_such_gpu(selection: Selection, driver: DriverInfo) -> BadInput:
    present = ", ".join(f"{gpu.index} ({gpu.name})" for gpu in driver.gpus)
    details = [f"This machine has {present}."]
    details += [f"{lost}." for lost in driver.lost]
    return BadInput(
        f"--gpus {selection} asks for a GPU that is not here", "Choose among these, or omit --gpus.", details=details
    )


def _find_interpreter(name: str) -> str:
    """Return the Python that a path, an environment's folder or a command's name stands for.

    Links are not followed: a venv's Python is a link to one that does not see its packages.
    """
    path = Path(name).expanduser().absolute()
    candidates = [path / "bin/python3", path / "bin/python", path]
    if "/" not in name:
        candidates += [Path(folder, name) for folder in os.get_exec_path()]
    for candidate in candidates:
        if candidate.is_file() and os.access(candidate, os.X_OK):
            return str(candidate.absolute())
    raise BadInput(f"{name} is not a Python", "Give the path of an interpreter, or of a venv or conda environment.")
