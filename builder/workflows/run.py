"""The `docker run` line that gives an image a GPU and the current folder, and whether this host can run it."""

import csv
import getpass
import io
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from builder.catalog.fit import fit
from builder.catalog.lock import Lock
from builder.engine import jit_cache
from builder.engine.launch import Client
from builder.gpus.cards import capability_of
from builder.gpus.fit import Fit
from builder.gpus.nvml import DriverInfo, Gpu
from builder.gpus.selection import Selection
from builder.render.dockerfile import WORKSPACE
from builder.support.errors import Unavailable

JUPYTER_PORT = 8888


@dataclass(frozen=True)
class Launch:
    gpus: Selection | None
    shared_memory: str
    variables: Sequence[str]
    volumes: Sequence[str]
    port: int
    has_terminal: bool
    as_caller: bool
    """False where the engine maps its root to the caller, as a rootless one does."""


def docker_run(client: Client, tag: str, lock: Lock, launch: Launch, command: Sequence[str]) -> list[str]:
    line = [*client.program, "run", "--rm"]
    if client.has_init:
        # Without it, the program would be process 1, and ignore the signals that it has no handler for.
        line.append("--init")
    line += ["--pull", "never", "--interactive"]
    if launch.has_terminal:
        line.append("--tty")
    if client.has_selinux:
        # The other way to reach the user's folder would be to relabel all of it.
        line += ["--security-opt", "label=disable"]
    line += client.gpu_options(launch.gpus) if launch.gpus else ["--env", "NVIDIA_VISIBLE_DEVICES=void"]
    line += ["--shm-size", launch.shared_memory, "--mount", _bind(Path.cwd(), WORKSPACE), "--workdir", WORKSPACE]
    line += ["--mount", _bind(jit_cache.on_host(), jit_cache.FOLDER)]
    variables = jit_cache.environment(jit_cache.FOLDER) | jit_cache.compilers_environment(jit_cache.FOLDER)
    user = user_for(lock, launch)
    if user:
        # The image does not know this user, and many packages ask for a name and a home.
        variables |= {"HOME": "/tmp", "USER": _name()}
        line += ["--user", user]
    else:
        variables = {}
    for each in [*(f"{name}={value}" for name, value in variables.items()), *launch.variables]:
        line += ["--env", each]
    for each in launch.volumes:
        line += ["--volume", each]
    line += ["--publish", f"127.0.0.1:{launch.port}:{JUPYTER_PORT}"] * bool(lock.jupyter)
    return [*line, tag, *command]


def warnings_for(lock: Lock, nvml: DriverInfo, selection: Selection) -> list[str]:
    """Raises where the image can run on none of the selected GPUs."""
    gpus, lost = nvml.selected(selection), nvml.lost_among(selection)
    if not gpus:
        absent = f"--gpus {selection} names none of this host's"
        reason = nvml.why_no_gpu or (str(lost[0]) if lost else absent)
        remedy = "`--cpu` runs it without one. `builder doctor` finds what is missing."
        raise Unavailable(f"there is no GPU to run on: {reason}", remedy)

    fits = {gpu: fit(lock, capability_of(gpu.capability), nvml.driver) for gpu in nvml.gpus}
    fitting = [gpu for gpu, found in fits.items() if found.runs != "no"]
    unfit = [gpu for gpu in gpus if gpu not in fitting]
    if len(unfit) == len(gpus):
        others = f"`builder list --gpu {unfit[0].capability} --driver {nvml.driver}` shows what can."
        fix = _how_to_select(fitting) if fitting else others
        summary = _refusal(lock, unfit[0], nvml, fits[unfit[0]])
        raise Unavailable(summary, f"{fix}\n`--cpu` runs it anyway.")

    warnings = [f"{each}." for each in lost]
    for gpu in gpus:
        found = fits[gpu]
        if gpu in unfit:
            warnings.append(f"{_refusal(lock, gpu, nvml, found)}.")
            continue
        reasons = found.caveats if found.runs == "natively" else (found.reason, *found.caveats)
        warnings += [f"On the {gpu.name} with driver {nvml.driver}, {reason}." for reason in reasons]
    if unfit or lost:
        warnings.append(_how_to_select([gpu for gpu in gpus if gpu in fitting]))
    return list(dict.fromkeys(warnings))


def _refusal(lock: Lock, gpu: Gpu, nvml: DriverInfo, found: Fit) -> str:
    return f"{lock.title} cannot run on the {gpu.name} with driver {nvml.driver}: {found.reason}"


def _how_to_select(gpus: Sequence[Gpu]) -> str:
    names = ", ".join(dict.fromkeys(gpu.name for gpu in gpus))
    return f"It can run on the {names}: `--gpus device={','.join(str(gpu.index) for gpu in gpus)}` selects that."


def user_for(lock: Lock, launch: Launch) -> str | None:
    """None leaves it to the image. JupyterLab is never run as root, but as the folder's owner if that is another."""
    if not launch.as_caller:
        return None if lock.jupyter else "0:0"
    if lock.jupyter and os.getuid() == 0:
        folder = Path.cwd().stat()
        return f"{folder.st_uid}:{folder.st_gid}" if folder.st_uid else None
    return f"{os.getuid()}:{os.getgid()}"


def _name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "user"


def _bind(source: Path, target: str) -> str:
    """Docker reads it as CSV, in which a path may hold commas and colons."""
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(["type=bind", f"source={source}", f"target={target}"])
    return text.getvalue()
