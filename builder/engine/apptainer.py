"""Apptainer, which runs an image from a .sif file where there is no engine."""

import json
import shutil
import struct
import uuid
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from builder.diagnose.reading import without_colours
from builder.engine.client import LocalImage
from builder.support import process
from builder.support.errors import BadInput, Unavailable

# The second is its earlier name, which many clusters still have.
PROGRAMS = ("apptainer", "singularity")
SUFFIX = ".sif"
# Of a file's header: its mark, its id, and the start and the size of its data.
# https://github.com/apptainer/sif/blob/main/pkg/sif/sif.go
HEADER = struct.Struct("<32x9s7x16s48xqq")
MARK = b"SIF_MAGIC"
# `--nv` puts the host's driver here, and this folder last on LD_LIBRARY_PATH.
DRIVER_FOLDER = "/.singularity.d/libs"
LINES_SHOWN = 4
GET_IT_AGAIN = "Copy it again, or make it with `builder build --sif`."


def find_program() -> str:
    if found := next(filter(None, map(shutil.which, PROGRAMS)), None):
        return found
    fix = "Install it, as from conda-forge. On a cluster, try `module load apptainer`."
    raise Unavailable("a .sif file needs `apptainer`, which this host lacks", fix)


def is_named_like_sif(name: str) -> bool:
    return name.lower().endswith(SUFFIX)


class Header(NamedTuple):
    id: str
    """It is given when the file is made."""
    size: int
    """That of the whole file."""


def header_of(path: Path) -> Header | None:
    """Return None for anything but a .sif."""
    if not path.is_file() or path.stat().st_size < HEADER.size:
        return None
    with path.open("rb") as file:
        mark, raw_id, start, size = HEADER.unpack(file.read(HEADER.size))
    return Header(f"sif:{uuid.UUID(bytes=raw_id)}", start + size) if mark == MARK else None


def read_sif(path: Path) -> LocalImage:
    """Describe the image as `apptainer exec` starts it, which is with no entrypoint and no command."""
    if not path.exists():
        raise BadInput(f"there is no file {path}", f"Check the path, or run `builder build NAME --sif {path}`.")
    header = header_of(path)
    if not header:
        raise BadInput(f"{path} is not an image of Apptainer's", GET_IT_AGAIN)
    if path.stat().st_size < header.size:
        raise BadInput(f"{path} is cut short", GET_IT_AGAIN)
    output = process.run([find_program(), "inspect", "--json", "--labels", path.absolute()])
    try:
        labels = json.loads(output.stdout)["data"]["attributes"].get("labels") or {}
    except (ValueError, KeyError):
        raise BadInput(f"Apptainer cannot read {path}", GET_IT_AGAIN, details=last_lines(output.stderr)) from None
    return LocalImage(header.id, header.size, labels.get("org.label-schema.build-arch", "amd64"), labels, (), ())


def convert(archive: Path, sif: Path, on_line: Callable[[str], None]) -> None:
    """Make a .sif from what `docker save` writes. Unlike its own way to the engine, that works with every engine."""
    lines: deque[str] = deque(maxlen=LINES_SHOWN)

    def keep(line: str) -> None:
        lines.append(without_colours(line))
        on_line(line)

    # It reads a colon in the archive's path as the start of a tag.
    command = [find_program(), "build", "--disable-cache", str(sif.absolute()), f"docker-archive:{archive.name}"]
    if process.follow(command, keep, folder=archive.parent) != 0:
        fix = "If the disk is full, point APPTAINER_TMPDIR at one with room for twice the image."
        raise Unavailable("Apptainer cannot convert the image", fix, details=list(lines))


def last_lines(stderr: bytes) -> list[str]:
    lines = without_colours(stderr.decode(errors="replace")).splitlines()
    return [line for line in lines if line.strip()][-LINES_SHOWN:]
