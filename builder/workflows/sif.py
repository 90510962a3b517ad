"""`builder build --sif`: writes a built image as one file, for a cluster."""

import tempfile
from pathlib import Path

from builder.engine import apptainer
from builder.engine.connection import Engine
from builder.support.errors import BadInput
from builder.support.progress import Progress


def check_can_write(path: Path, images: int) -> None:
    """Raise now what would else be raised after a long build."""
    if images > 1:
        raise BadInput(f"--sif takes one image, and {images} are named", "Build each by itself.")
    if not apptainer.is_named_like_sif(path.name):
        raise BadInput(f"{path} does not end in .sif", "Give it that ending, by which `builder test` knows it.")
    if path.exists() and not apptainer.header_of(path):
        raise BadInput(f"{path} is in the way, and is not an image of Apptainer's", "Name another file.")
    apptainer.find_program()
    path.parent.mkdir(parents=True, exist_ok=True)


def write_sif(engine: Engine, image_id: str, path: Path, progress: Progress) -> None:
    """An earlier file stays until the new one is whole. Jobs that have it open keep what they have."""
    # Beside the file, since the temporary folder is often small, or in memory.
    with progress.step(f"Write {path}"), tempfile.TemporaryDirectory(prefix=".builder-", dir=path.parent) as name:
        archive, unfinished = Path(name, "image.tar"), Path(name, "image.sif")
        engine.save(image_id, archive)
        apptainer.convert(archive, unfinished, progress.line)
        unfinished.replace(path)
