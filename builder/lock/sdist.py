"""Reads a source archive, without running its setup.py."""

import os
import re
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO

from packaging.metadata import parse_email
from packaging.requirements import InvalidRequirement, Requirement
from packaging.version import Version

from builder.host.http import Session
from builder.lock.cache import cached
from builder.lock.index import Index
from builder.lock.release import by_version
from builder.lock.remote_wheel import PIECE
from builder.lock.source_record import SourceRecord, record_in
from builder.project.extensions.files import text_if_readable
from builder.support.files import MAX_BYTES
from builder.support.versions import is_version

MOST_MEMBERS = 100_000
MOST_UNPACKED_BYTES = 256 << 20
# Of all other files, only the names count.
WORTH_READING = r".*\.(py|toml|cfg|txt|in|pip|build)|PKG-INFO|(?i:version)"
# setuptools wrote requirements only here until 2023, and leaves requires.txt out if there are none.
EGG_INFO = ("*.egg-info", "*/*.egg-info")
DAMAGED = (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError)


def read_source_record(name: str, version: str, index: Index) -> SourceRecord:
    """Return what the index's source archive of this release says."""
    files = by_version(index.files(name)).get(Version(version), [])
    archive = next((file for file in files if file.package_type == "sdist"), None)
    if not archive:
        return SourceRecord(name=name, version=version)

    def read() -> SourceRecord:
        return read_archive_at(archive.url, index.session).model_copy(update={"name": name, "version": version})

    sha256 = archive.digests.get("sha256")
    return cached(f"{archive.filename} {sha256}", SourceRecord, read) if sha256 else read()


def read_archive_at(url: str, session: Session, subdirectory: str = "") -> SourceRecord:
    with session.get(url, stream=True) as answer, tempfile.TemporaryFile() as copy:
        answer.raise_for_status()
        copy.writelines(answer.iter_content(PIECE))
        return read_archive(copy, subdirectory)


def read_archive(archive: IO[bytes], subdirectory: str = "") -> SourceRecord:
    """Return what a tar or a zip says. What it has recorded of itself wins over its scripts."""
    with tempfile.TemporaryDirectory(prefix="builder-") as name:
        try:
            _unpack_to_read(archive, Path(name))
        except DAMAGED:
            return SourceRecord(name="unknown")
        tops = list(Path(name).iterdir())
        folder = (tops[0] if len(tops) == 1 and tops[0].is_dir() else Path(name)) / subdirectory
        record = record_in(folder)
        metadata, _ = parse_email(text_if_readable(folder / "PKG-INFO"))
        requires = metadata.get("requires_dist") or _recorded_by_setuptools(folder)

    if is_version(metadata.get("version", "")):
        record = record.model_copy(update={"version": metadata["version"]})
    if requires is None:
        return record
    valid = tuple(filter(_is_valid, requires))
    # gym 0.21 has a slip in an extra, for which uv would refuse the whole release.
    is_whole = all("extra" in line for line in requires if line not in valid)
    return record.model_copy(update={"requires": valid, "is_whole": is_whole})


def _unpack_to_read(archive: IO[bytes], folder: Path) -> None:
    """Write the scripts and lists, and an empty file for each other one. No link is made."""
    room = MOST_UNPACKED_BYTES
    for name, size, open_member in islice(_members(archive), MOST_MEMBERS):
        parts = PurePosixPath(name).parts
        if not parts or any(part in ("/", "..") or re.search(r"[\\:]", part) for part in parts):
            continue
        content = b""
        if re.fullmatch(WORTH_READING, parts[-1]) and size <= min(MAX_BYTES, room) and (member := open_member()):
            content = member.read(MAX_BYTES)
            room -= len(content)
        # A name that this system cannot have is that of no script.
        with suppress(OSError, ValueError):
            folder.joinpath(*parts[:-1]).mkdir(parents=True, exist_ok=True)
            folder.joinpath(*parts).write_bytes(content)


def _members(archive: IO[bytes]) -> Iterator[tuple[str, int, Callable[[], IO[bytes] | None]]]:
    """Yield each plain file's name, its size, and what opens it."""
    is_zip = zipfile.is_zipfile(archive)
    archive.seek(0)
    if is_zip:
        with zipfile.ZipFile(archive) as zipped:
            for entry in zipped.infolist():
                if not entry.is_dir():
                    yield entry.filename, entry.file_size, partial(zipped.open, entry)
    else:
        with tarfile.open(fileobj=archive, mode="r|*") as tar:
            for member in tar:
                if member.isfile():
                    yield member.name, member.size, partial(tar.extractfile, member)


def _recorded_by_setuptools(folder: Path) -> list[str] | None:
    records = [path for pattern in EGG_INFO for path in sorted(folder.glob(pattern)) if os.path.isdir(path)]
    return list(_without_sections(text_if_readable(records[0] / "requires.txt"))) if records else None


def _is_valid(line: str) -> bool:
    try:
        Requirement(line)
    except InvalidRequirement:
        return False
    return True


def _without_sections(text: str) -> Iterator[str]:
    """Yield the lines of a requires.txt, each with the marker that its section, [EXTRA:MARKER], stands for."""
    markers: list[str] = []
    for line in map(str.strip, text.splitlines()):
        if line.startswith("["):
            extra, _, marker = line.strip("[]").partition(":")
            markers = [f"({marker})"] if marker else []
            if extra:
                markers.append(f"extra == '{extra}'")
        elif line:
            yield f"{line} ; {' and '.join(markers)}" if markers else line
