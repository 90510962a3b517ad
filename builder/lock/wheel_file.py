"""Asks a wheel, on disk or on a server, what it needs."""

import re
import shutil
import struct
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from packaging.utils import parse_wheel_filename
from pydantic import ValidationError

from builder.needs.distribution import Binary, Distribution
from builder.needs.frameworks.framework import Framework
from builder.needs.needs import Needs
from builder.probes.binary import describe
from builder.support.errors import BadInput
from builder.support.fields import Frozen

MIB = 1 << 20
MAX_TEXT = 4 * MIB
MAX_LIBRARY = 4096 * MIB
# An installer puts what is below these folders straight into site-packages.
LIBRARY_FOLDER = r"^[^/]*\.data/(pure|plat)lib/"
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, struct.error, StopIteration, KeyError, ValueError, ValidationError)

OpenArchive = Callable[[], AbstractContextManager[zipfile.ZipFile]]


class Reading(Frozen):
    """What a wheel said, in a form that the cache can hold."""

    needs: Needs | None


def read_wheel(framework: Framework, filename: str, open_archive: OpenArchive) -> Reading:
    name, version, _build, _tags = parse_wheel_filename(filename)
    try:
        with open_archive() as archive:
            files = _InstalledFiles(archive)
            distribution = Distribution(name, str(version), files.paths(), files.read, files.describe)
            return Reading(needs=framework.needs(distribution))
    except DAMAGE as error:
        lines = str(error).splitlines()
        # The reader of ELF files fails with no text.
        cause = lines[0] if lines else "a library in it is not an ELF file"
        remedy = "Download it again, or check the index that serves it."
        raise BadInput(f"{filename} is damaged", remedy, details=[cause]) from None


class _InstalledFiles:
    """The files of a wheel, by where an installer would put them."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._members = {re.sub(LIBRARY_FOLDER, "", member.filename): member for member in archive.infolist()}

    def paths(self) -> list[str]:
        return list(self._members)

    def read(self, path: str) -> bytes:
        return self._archive.read(self._member(path, MAX_TEXT))

    def describe(self, path: str) -> Binary:
        with tempfile.TemporaryDirectory() as folder:
            library = Path(folder, "library")
            with self._archive.open(self._member(path, MAX_LIBRARY)) as source, library.open("wb") as copy:
                shutil.copyfileobj(source, copy, MIB)
            description = describe(str(library))
        return Binary(needed=description["needed"], gpu_code=description["gpu_code"])

    def _member(self, path: str, max_size: int) -> zipfile.ZipInfo:
        member = self._members[path]
        if member.file_size > max_size:
            raise ValueError(f"{path} is past the limit of {max_size // MIB} MiB")
        return member
