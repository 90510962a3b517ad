"""Reads single files out of a wheel on a server, by range requests where it takes them."""

import io
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import requests


@contextmanager
def open_wheel(url: str, session: requests.Session) -> Iterator[zipfile.ZipFile]:
    first = _get_range(url, session, 0, 0)
    if first.status_code == 206:
        size = int(first.headers["Content-Range"].rpartition("/")[2])
        yield zipfile.ZipFile(io.BufferedReader(_RemoteFile(url, session, size), 1 << 16))
        return
    with tempfile.TemporaryFile() as copy:
        copy.writelines(first.iter_content(1 << 20))
        yield zipfile.ZipFile(copy)


def _get_range(url: str, session: requests.Session, first: int, last: int) -> requests.Response:
    response = session.get(url, headers={"Range": f"bytes={first}-{last}", "Accept-Encoding": "identity"}, stream=True)
    response.raise_for_status()
    return response


class _RemoteFile(io.RawIOBase):
    def __init__(self, url: str, session: requests.Session, size: int) -> None:
        self.url, self.session, self.size, self.position = url, session, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self.position = offset + (0, self.position, self.size)[whence]
        return self.position

    def readinto(self, buffer: Any) -> int:
        end = min(self.position + len(buffer), self.size)
        if end <= self.position:
            return 0
        data = _get_range(self.url, self.session, self.position, end - 1).content
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)
