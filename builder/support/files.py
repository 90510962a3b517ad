"""Reads text as people really save it, and writes it so that a crash loses nothing."""

import codecs
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from builder.support.errors import BadInput

MAX_BYTES = 1 << 20


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}", "Check its path and permissions.") from None
    if len(data) > MAX_BYTES:
        raise BadInput(f"{path} is larger than the limit of 1 MiB", "Check that this is the right file.")
    return _decode(data).replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(data: bytes) -> str | None:
    """UTF-16 or UTF-32, where the first bytes show it."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in data[:2]:
        return "utf-16-le" if data[0] else "utf-16-be"
    return None


def _decode(data: bytes) -> str:
    if encoding := encoding_of(data):
        return data.decode(encoding, "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def write_text(path: Path, text: str) -> None:
    unfinished = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        unfinished.write_text(text, encoding="utf-8", newline="\n")
        unfinished.replace(path)
    except OSError as error:
        # A failed write names no file, and a failed open the wrong one.
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        unfinished.unlink(missing_ok=True)


def write_tree(files: Mapping[str, str | Path], folder: Path) -> None:
    """Writes texts and copies paths. A text with a shebang is executable, however it was installed."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            write_text(path, content)
            path.chmod(0o755 if content.startswith("#!") else 0o644)
        elif content.is_symlink() or content.is_file():
            shutil.copy2(content, path, follow_symlinks=False)
        elif content.is_dir():
            path.mkdir(exist_ok=True)
            path.chmod(content.stat().st_mode | 0o700)
