"""Says why a program in an image cannot be executed. The engine would only say "no such file or directory"."""

import codecs
import posixpath
import re
from dataclasses import dataclass

from testinfra.host import Host

from builder.probes.elf import MAGIC
from builder.suites.targets.start import PYTHON, Process

HEAD_SIZE = 4096
REMOVE_CRLF = "Save it with LF line ends, and keep them with `*.sh text eol=lf` in .gitattributes."


@dataclass(frozen=True)
class Obstacle:
    message: str
    is_absence: bool = False
    """Whether a path leads to nothing, which a volume may change."""


def why_not_executable(host: Host, process: Process, name: str) -> Obstacle | None:
    """Return what keeps the kernel from running the program of this name or path."""
    path = _find(host, process, name)
    if not path and "/" in name:
        message = f"{name} is not in the image, or its user cannot reach it. Check the path and its COPY."
        return Obstacle(message, is_absence=True)
    if not path:
        return Obstacle(f"{name} is not on PATH. Install it, or give its whole path.")
    if host.run("test -f %s && test -x %s", path, path).failed:
        return Obstacle(f"{path} is not an executable file. Run `chmod a+rx` on it, or use `COPY --chmod=755`.")

    head = _head(host, path)
    if not head and host.run("test -r %s", path).failed:
        # A binary need not be readable.
        return None
    if head.startswith(MAGIC):
        return None
    if head.startswith(codecs.BOM_UTF8):
        return Obstacle(f"{path} has a byte order mark before its `#!`. Save it as UTF-8 without one.")
    if not head.startswith(b"#!"):
        return Obstacle(f"{path} does not begin with `#!`. Make `#!/bin/sh`, or its like, its first line.")
    if head.partition(b"\n")[0].endswith(b"\r"):
        return Obstacle(f"{path} has Windows line ends (CRLF). {REMOVE_CRLF}")
    interpreter = _interpreter_in(head)
    if not _find(host, process, interpreter):
        return Obstacle(f"{path} asks for {interpreter}, which the image lacks. Install it, or change its first line.")
    return None


def why_no_shell_reads(host: Host, process: Process, name: str) -> Obstacle | None:
    """Return what is wrong with a shell script that another program is to run. Other files are let be."""
    path = posixpath.join(process.folder, name)
    head = _head(host, path)
    is_for_a_shell = path.endswith(".sh") or _interpreter_in(head).endswith("sh")
    if is_for_a_shell and b"\r\n" in head:
        return Obstacle(f"{name} has Windows line ends (CRLF). {REMOVE_CRLF}")
    return None


def python_of_script(host: Host, process: Process, name: str) -> str | None:
    """Return the Python that a program's first line names."""
    path = _find(host, process, name)
    interpreter = _interpreter_in(_head(host, path)) if path else ""
    return interpreter if re.fullmatch(PYTHON, interpreter) else None


def _find(host: Host, process: Process, name: str) -> str | None:
    """Return the file that the name leads to. On PATH, one that is executable comes first."""
    if "/" in name:
        paths = [posixpath.join(process.folder, name)]
    else:
        paths = [f"{folder}/{name}" for folder in process.variables.get("PATH", "").split(":")]
    command = 'for is in -x -e; do for path in {}; do test $is "$path" && exec echo "$path"; done; done'
    found = host.run(command.format("%s " * len(paths)), *paths).stdout.rstrip("\n")
    return posixpath.normpath(found) if found else None


def _head(host: Host, path: str) -> bytes:
    return bytes(host.run("test -f %s && head -c %s %s", path, str(HEAD_SIZE), path).stdout_bytes)


def _interpreter_in(head: bytes) -> str:
    """Return the program that a script's first line names, or nothing."""
    if not head.startswith(b"#!"):
        return ""
    first, *rest = head[2:].partition(b"\n")[0].decode(errors="replace").split() or [""]
    if posixpath.basename(first) == "env":
        return next((word for word in rest if not word.startswith("-") and "=" not in word), first)
    return first
