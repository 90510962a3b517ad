"""Packs files as the engine's API takes them."""

import io
import tarfile
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import IO

LARGEST_IN_MEMORY = 16 * 1024**2


def archive(files: Mapping[str, str | Path]) -> IO[bytes]:
    """Return a tar of these texts and files. A name that ends in a slash is a folder for every user, as /tmp is."""
    buffer = tempfile.SpooledTemporaryFile(LARGEST_IN_MEMORY)  # noqa: SIM115
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        for name, content in files.items():
            if isinstance(content, Path):
                tar.add(content, name, recursive=False, filter=_owned_by_root)
            elif name.endswith("/"):
                _add_shared_folder(tar, name)
            else:
                _add_text(tar, name, content)
    buffer.seek(0)
    return buffer


def _add_shared_folder(tar: tarfile.TarFile, name: str) -> None:
    member = tarfile.TarInfo(name)
    member.type = tarfile.DIRTYPE
    member.mode = 0o1777
    tar.addfile(member)


def _add_text(tar: tarfile.TarFile, name: str, text: str) -> None:
    data = text.encode()
    member = tarfile.TarInfo(name)
    member.size = len(data)
    # A script is executable, however builder was installed.
    member.mode = 0o755 if text.startswith("#!") else 0o644
    tar.addfile(member, io.BytesIO(data))


def _owned_by_root(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member
