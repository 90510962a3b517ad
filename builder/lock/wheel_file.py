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

import requests
from packaging.utils import parse_wheel_filename
from pydantic import ValidationError

from builder.needs.distribution import Binary, Distribution
from builder.needs.frameworks.framework import Framework
from builder.needs.needs import Needs
from builder.probes.binary import describe
from builder.support.errors import BadInput
from builder.support.fields import Frozen

MAX_TEXT = 4 << 20
MAX_LIBRARY = 4 << 30
# Large, since each piece of a remote wheel is one request.
PIECE = 16 << 20
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, struct.error, StopIteration, KeyError, ValueError, ValidationError)


class Reading(Frozen):
    needs: Needs | None


def read_wheel(
    framework: Framework, filename: str, opener: Callable[[], AbstractContextManager[zipfile.ZipFile]]
) -> Reading:
    name, version, *_ = parse_wheel_filename(filename)
    try:
        with opener() as wheel:
            return Reading(needs=framework.needs(_distribution(name, str(version), wheel)))
    except DAMAGE as error:
        # zipfile takes a lost connection for a bad archive.
        if isinstance(error.__context__, requests.RequestException):
            raise error.__context__ from None
        cause = str(error).partition("\n")[0] or "a library in it is not an ELF file"
        raise BadInput(
            f"{filename} is damaged", "Download it again, or check the index that serves it.", details=[cause]
        ) from None


def _distribution(name: str, version: str, wheel: zipfile.ZipFile) -> Distribution:
    # By where an installer would put them.
    members = {re.sub(r"^[^/]*\.data/(pure|plat)lib/", "", info.filename): info for info in wheel.infolist()}

    def member(path: str, limit: int) -> zipfile.ZipInfo:
        if members[path].file_size > limit:
            raise ValueError(f"{path} is past the limit of {limit >> 20} MiB")
        return members[path]

    def describe_member(path: str) -> Binary:
        with tempfile.TemporaryDirectory() as folder, wheel.open(member(path, MAX_LIBRARY)) as source:
            with Path(folder, "library").open("wb") as copy:
                shutil.copyfileobj(source, copy, PIECE)
            found = describe(copy.name)
        return Binary(needed=found["needed"], gpu_code=found["gpu_code"])

    return Distribution(name, version, list(members), lambda path: wheel.read(member(path, MAX_TEXT)), describe_member)
