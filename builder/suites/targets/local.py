"""What the targets share whose probes are processes of this machine: an environment, and a .sif."""

import os
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from builder.engine import jit_cache
from builder.gpus.nvml import DriverInfo
from builder.gpus.selection import Selection
from builder.suites.targets.target import NoGpu, probe_files
from builder.support.errors import BadInput, Unavailable
from builder.support.files import write_tree
from builder.support.process import Output, tethered


@contextmanager
def folder_with_probes() -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="builder-checks-", ignore_cleanup_errors=True) as folder:
        write_tree(probe_files(), Path(folder))
        Path(folder, "tmp").mkdir()
        yield folder


def variables_for_gpus(selection: Selection, keeps_jit: bool) -> dict[str, str]:
    """Return the variables for work on these of this machine's GPUs, or raise NoGpu."""
    variables = _variables_that_select(selection)
    return variables | jit_cache.environment(str(jit_cache.on_host())) if keeps_jit else variables


class LocalRunner:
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
