"""Asks a wheel, on disk or on a server, what it needs."""

import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path, PureWindowsPath

from packaging.metadata import parse_email
from packaging.utils import parse_wheel_filename
from pydantic import ValidationError

from builder.needs.binaries import PackageBinary
from builder.needs.distribution import Binary, Distribution
from builder.needs.frameworks.framework import Framework
from builder.needs.frameworks.names import what_frameworks_offer
from builder.needs.gpu_package import GpuPackage
from builder.needs.needs import Needs
from builder.probes.binary import SHARED_LIBRARY, describe, examine_package, is_meant_to_load
from builder.probes.elf import Damaged
from builder.support.errors import BadInput
from builder.support.fields import Frozen

MIB = 1 << 20
MAX_TEXT = 4 * MIB
MAX_LIBRARY = 4096 * MIB
MAX_ALL_LIBRARIES = 8192 * MIB
# An installer puts what is below these folders straight into site-packages.
LIBRARY_FOLDER = r"^[^/]*\.data/(pure|plat)lib/"
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, ValidationError)

OpenArchive = Callable[[], AbstractContextManager[zipfile.ZipFile]]


class Reading(Frozen):
    """What a wheel said, in a form that the cache can hold."""

    needs: Needs | None


def read_wheel(framework: Framework, filename: str, open_archive: OpenArchive) -> Reading:
    with _contents(filename, open_archive) as (distribution, _):
        return Reading(needs=framework.needs(distribution))


def read_gpu_package(filename: str, open_archive: OpenArchive) -> GpuPackage:
    """Read every library of a wheel, as `builder test` reads those of an installed package."""
    with _contents(filename, open_archive) as (distribution, files):
        binaries = files.examine([path for path in distribution.files if SHARED_LIBRARY.search(path)])
        for binary in binaries:
            if binary.damage:
                raise ValueError(f"{binary.path} {binary.damage}")
        metadata, _ = parse_email(distribution.text("*.dist-info/METADATA"))
        requirements = tuple(metadata.get("requires_dist", []))
        return GpuPackage(
            name=distribution.name, version=distribution.version, binaries=binaries, requirements=requirements
        )


@contextmanager
def _contents(filename: str, open_archive: OpenArchive) -> Iterator[tuple[Distribution, "_InstalledFiles"]]:
    """Yield the wheel's files. Whatever shows damage while they are read becomes one error."""
    name, version, _build, _tags = parse_wheel_filename(filename)
    try:
        with open_archive() as archive:
            files = _InstalledFiles(archive)
            yield Distribution(name, str(version), files.paths(), files.read, files.describe), files
    except DAMAGE as error:
        cause = f"a library in it {error}" if isinstance(error, Damaged) else str(error).partition("\n")[0]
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
            description = describe(self._unpack(path, Path(folder)))
        return Binary(needed=description["needed"], gpu_code=description["gpu_code"])

    def examine(self, paths: list[str]) -> tuple[PackageBinary, ...]:
        """Describe those of the libraries that concern the GPU."""
        if sum(self._members[path].file_size for path in paths) > MAX_ALL_LIBRARIES:
            raise ValueError(f"its libraries are past the limit of {MAX_ALL_LIBRARIES // MIB} MiB")
        with tempfile.TemporaryDirectory() as folder:
            # A folder for each, since a path in an archive may lead anywhere.
            originals = {self._unpack(path, Path(folder, str(number))): path for number, path in enumerate(paths)}
            copies = [copy for copy in originals if is_meant_to_load(copy, recorded_size=None)]
            described = examine_package(copies, what_frameworks_offer())
        return tuple(PackageBinary(**each | {"path": originals[each["path"]]}) for each in described)

    def _unpack(self, path: str, folder: Path) -> str:
        folder.mkdir(exist_ok=True)
        library = folder / PureWindowsPath(path).name
        with self._archive.open(self._member(path, MAX_LIBRARY)) as source, library.open("wb") as copy:
            shutil.copyfileobj(source, copy, MIB)
        return str(library)

    def _member(self, path: str, max_size: int) -> zipfile.ZipInfo:
        member = self._members[path]
        if member.file_size > max_size:
            raise ValueError(f"{path} is past the limit of {max_size // MIB} MiB")
        return member
