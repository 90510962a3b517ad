"""The `run` line that starts an image for the user, with a GPU and the current folder."""

import csv
import getpass
import io
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from builder.engine import jit_cache, podman
from builder.engine.api import Api
from builder.engine.gpu_request import cdi_names
from builder.gpus.selection import Selection

ROOT = 0


@dataclass(frozen=True)
class Launch:
    """How the user wants an image started."""

    gpus: Selection | None
    shared_memory: str
    variables: Sequence[str]
    volumes: Sequence[str]
    has_terminal: bool
    as_caller: bool
    """False where the engine maps its root to the caller, as a rootless one does."""
    workspace: str
    """Where the current folder appears in the container."""
    workdir: str
    is_jupyter: bool
    published: Sequence[str] = ()
    variable_files: Sequence[str] = ()
    other_options: Sequence[str] = ()
    """Words for the client, which builder does not read."""

    @property
    def user(self) -> str | None:
        """The container's user as UID:GID, or None to leave it to the image. JupyterLab never runs as root."""
        if not self.as_caller:
            return None if self.is_jupyter else f"{ROOT}:{ROOT}"
        if self.is_jupyter and os.getuid() == ROOT:
            return _owner_unless_root(Path.cwd())
        return f"{os.getuid()}:{os.getgid()}"


@dataclass(frozen=True)
class Client:
    """The program that starts a container for the user. The defaults are Docker's."""

    program: tuple[str, ...] = ("docker",)
    uses_cdi: bool = False
    has_init: bool = True
    has_selinux: bool = False

    @classmethod
    def of(cls, api: Api, image: str | None) -> "Client":
        """Return the client for this engine. Podman's init is tried with the `image`, if there is one."""
        engine = api.capabilities
        if not engine.is_podman:
            return cls(has_selinux=engine.has_selinux)
        has_init = podman.has_init(api, image) if image else True
        return cls(podman.client_program(), uses_cdi=True, has_init=has_init, has_selinux=engine.has_selinux)

    def run_line(self, tag: str, launch: Launch, command: Sequence[str]) -> list[str]:
        """Return the words that run the command in this image, or the image's own command if it is empty."""
        line = [*self.program, "run", "--rm"]
        if self.has_init:
            # Without it, the program would be process 1, and ignore the signals that it has no handler for.
            line.append("--init")
        line += ["--pull", "never", "--interactive"]
        if launch.has_terminal:
            line.append("--tty")
        if self.has_selinux:
            # The other way to reach the user's folder would be to relabel all of it.
            line += ["--security-opt", "label=disable"]
        line += self._gpu_options(launch.gpus)
        line += ["--shm-size", launch.shared_memory]
        line += ["--mount", _bind_mount(Path.cwd(), launch.workspace), "--workdir", launch.workdir]
        line += ["--mount", _bind_mount(jit_cache.on_host(), jit_cache.FOLDER)]
        if launch.user:
            line += _user_options(launch.user)
        # The user's own variables come last, and so win.
        line += _repeated("--env", launch.variables)
        line += _repeated("--volume", launch.volumes)
        line += _repeated("--env-file", launch.variable_files)
        line += _repeated("--publish", launch.published)
        # Of an option that is given twice, the client takes the last.
        return [*line, *launch.other_options, tag, *command]

    def _gpu_options(self, gpus: Selection | None) -> list[str]:
        if gpus is None:
            return ["--env", "NVIDIA_VISIBLE_DEVICES=void"]
        if self.uses_cdi:
            # Podman 4 ignores --gpus, and Podman 5 takes its count for an index.
            return _repeated("--device", cdi_names(gpus))
        return ["--gpus", str(gpus)]


def _user_options(user: str) -> list[str]:
    """Return the options that run as this user, with the caches in the mounted folder."""
    variables = jit_cache.environment(jit_cache.FOLDER) | jit_cache.compilers_environment(jit_cache.FOLDER)
    # The image does not know this user, and many packages ask for a name and a home.
    variables |= {"HOME": "/tmp", "USER": _callers_name()}
    assignments = [f"{name}={value}" for name, value in variables.items()]
    return ["--user", user, *_repeated("--env", assignments)]


def _owner_unless_root(folder: Path) -> str | None:
    status = folder.stat()
    if status.st_uid == ROOT:
        return None
    return f"{status.st_uid}:{status.st_gid}"


def _callers_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "user"


def _repeated(option: str, values: Sequence[str]) -> list[str]:
    words = []
    for value in values:
        words += [option, value]
    return words


def _bind_mount(source: Path, target: str) -> str:
    """Return the value of `--mount`. Docker reads it as CSV, in which a path may hold commas and colons."""
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(["type=bind", f"source={source}", f"target={target}"])
    return text.getvalue()
