"""Where the files beside a spec are read and written. Nothing is ever written into the installed package."""

import hashlib
from pathlib import Path

from builder.host.folders import data_folder
from builder.support.locations import IMAGES, IS_INSTALLED


def ships_with_builder(path: Path) -> bool:
    return path.resolve().is_relative_to(IMAGES.resolve())


def path_to_write(path: Path) -> Path:
    """Return the path itself, or its place in the user's data folder if it lies in the installed package."""
    if not (IS_INSTALLED and ships_with_builder(path)):
        return path
    # Named after what ships, so that an upgrade which changes the image is not hidden by the user's older files.
    shipped = b"".join(file.read_bytes() for file in sorted(path.parent.iterdir()))
    version = hashlib.sha256(shipped).hexdigest()[:12]
    return data_folder() / "images" / f"{path.parent.name}-{version}" / path.name


def path_to_read(path: Path) -> Path:
    """Return the user's own copy of the file if there is one, and else the path itself."""
    own = path_to_write(path)
    return own if own.exists() else path
