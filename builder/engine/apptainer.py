"""Apptainer, which runs an image from a .sif file where there is no engine."""

import json
import shutil
import uuid
from collections import deque
from collections.abc import Callable
from pathlib import Path

from builder.diagnose.reading import without_colours
from builder.engine.client import LocalImage
from builder.support import process
from builder.support.errors import BadInput, Unavailable

# The second is its earlier name, which many clusters still have.
PROGRAMS = ("apptainer", "singularity")
SUFFIX = ".sif"
# Where a file's header has its mark and its id: https://github.com/apptainer/sif/blob/main/pkg/sif/sif.go
MAGIC, MAGIC_AT, ID_AT = b"SIF_MAGIC", slice(32, 41), slice(48, 64)
# `--nv` puts the host's driver here, and this folder last on LD_LIBRARY_PATH.
DRIVER_FOLDER = "/.singularity.d/libs"
LINES_SHOWN = 4


def find_program() -> str:
    if found := next(filter(None, map(shutil.which, PROGRAMS)), None):
        return found
    fix = "Install it, as from conda-forge. On a cluster, try `module load apptainer`."
    raise Unavailable("a .sif file needs `apptainer`, which this host lacks", fix)


def is_named_like_sif(name: str) -> bool:
    return name.lower().endswith(SUFFIX)


def id_of(path: Path) -> str | None:
    """Return the id that a .sif got when it was made, or None for any other file."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        header = file.read(ID_AT.stop)
    is_sif = header[MAGIC_AT] == MAGIC and len(header) == ID_AT.stop
    return f"sif:{uuid.UUID(bytes=header[ID_AT])}" if is_sif else None


def read_sif(path: Path) -> LocalImage:
    """Describe the image as `apptainer exec` starts it, which is with no entrypoint and no command."""
    if not path.exists():
        raise BadInput(f"there is no file {path}", f"Check the path, or run `builder build NAME --sif {path}`.")
    image_id = id_of(path)
    if not image_id:
        raise BadInput(
            f"{path} is not an image of Apptainer's", "Copy it again, or make it with `builder build --sif`."
        )
    output = process.run([find_program(), "inspect", "--json", "--labels", path.absolute()])
    try:
        labels = json.loads(output.stdout)["data"]["attributes"].get("labels") or {}
    except (ValueError, KeyError):
        said = last_lines(output.stderr)
        raise BadInput(f"Apptainer cannot read {path}", "Copy it again: it may be cut short.", details=said) from None
    return LocalImage(image_id, path.stat().st_size, labels.get("org.label-schema.build-arch", "amd64"), labels, (), ())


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
