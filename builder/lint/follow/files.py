"""Works out which file of the build's context a path in the image stands for."""

import glob
import os
import posixpath
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path, PurePosixPath

from builder.lint.contents import At, Contents, Doubt, Reach
from builder.project.installs.stages import Transfer

NVIDIAS = r"cudnn|nvinfer|tensorrt|nccl|cublas|cudart|libcu(?!rl|ps)|cuda[-_](\d|repo|toolkit)|/usr/local/cuda"
LIBRARY_FOLDER = r"/(usr(/local)?/?)?(lib(64)?(/x86_64-linux-gnu)?)?"
TEXT_FILE = r".*\.(txt|in|py|sh|toml|ya?ml|json|lock|md|patch|pub|list|whl)"
# fnmatch is quadratic in the length of a pattern.
LONGEST_PATTERN = 500
MOST_MATCHES = 200


def copy_from_context(transfer: Transfer, contexts: Sequence[Path], contents: Contents, at: At) -> None:
    """Add the copy to `contents.files`, under both of the names that it may get."""
    source, target = transfer.source, transfer.target
    matches = next((found for context in contexts if (found := _matches(source, context))), [])
    for match in matches:
        contents.files.append((target, match))
        if os.path.isfile(match):
            contents.files.append((posixpath.join(target, match.name), match))
    if not matches and not glob.has_magic(source):
        contents.files.append((posixpath.join(target, posixpath.basename(source)), None))

    is_text = re.fullmatch(TEXT_FILE, source)
    is_into_libraries = target != "/" and re.fullmatch(LIBRARY_FOLDER, target)
    if "preferences" in target:
        contents.apt.has_preferences = True
    elif re.search(r"pip\.conf|uv\.toml", f"{source} {target}"):
        contents.has_other_indexes = True
    elif "sources.list" in target:
        contents.apt.repositories.add("unknown")
    elif not is_text and (is_into_libraries or re.search(NVIDIAS, f"{source} {target}", re.IGNORECASE)):
        said = f"Which libraries {source[:100]} has is unknown, so none is reported as missing."
        contents.doubts.append(Doubt(at, reach_of_a_copy(source), said))


def reach_of_a_copy(path: str) -> Reach:
    """Only what is plainly a library, or a folder of them, is sure to hold no nvcc and no installer."""
    return (
        Reach.LIBRARIES
        if re.search(r"\.so\b|(^|/)lib|cudnn|(?i:tensorrt)", path) and ".deb" not in path
        else Reach.ANYTHING
    )


def find(path: str, contents: Contents) -> Path | str | None:
    """Return the context's file or folder, or else the text that was written there. None if it is not known."""
    seen = PurePosixPath(path)
    for target, source in reversed(contents.files):
        if target == path and not isinstance(source, Path):
            return source
        if isinstance(source, Path) and seen.is_relative_to(target):
            found = source / seen.relative_to(target)
            if os.path.exists(found) and _is_within(found, source):
                return found
    return None


def forget(path: str, contents: Contents) -> None:
    """Note that a command may have changed the file."""
    contents.files.append((path, None))


def is_changed(file: Path, contents: Contents) -> bool:
    """Tell whether a command may have changed the image's copy of this file of the context."""
    for target, source in contents.files:
        if isinstance(source, Path) and file.is_relative_to(source):
            path = posixpath.normpath(posixpath.join(target, file.relative_to(source).as_posix()))
            if (path, None) in contents.files:
                return True
    return False


def _matches(source: str, context: Path) -> list[Path]:
    name = posixpath.normpath("/" + source).lstrip("/")
    if "\0" in name or "**" in name:
        return []
    is_pattern = glob.has_magic(name) and len(name) <= LONGEST_PATTERN
    found = islice(glob.iglob(name, root_dir=context), MOST_MATCHES) if is_pattern else [name]
    paths = [context / each for each in sorted(found)]
    return [path for path in paths if os.path.exists(path) and _is_within(path, context)]


def _is_within(path: Path, folder: Path) -> bool:
    """Docker follows no link out of the context."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
