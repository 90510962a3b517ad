"""Reads single files out of a wheel on a server, by range requests where it takes them."""

import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

import requests
import urllib3
from remotezip import OutOfBound, RemoteFetcher, RemoteZip, RemoteZipError

# A range of a compressed answer would not be a range of the file.
UNCOMPRESSED = {"Accept-Encoding": "identity"}
# remotezip begins with this much of the end of a file. A smaller file is simply downloaded.
FIRST_RANGE = 64 << 10
PIECE = 1 << 20


@contextmanager
def open_wheel(url: str, session: requests.Session) -> Iterator[zipfile.ZipFile]:
    """Yield the wheel as an archive. A failure of the server or the network raises a RequestException."""
    answer = session.get(url, headers=UNCOMPRESSED | {"Range": "bytes=0-0"}, stream=True)
    if answer.status_code == HTTPStatus.PARTIAL_CONTENT:
        answer.close()
        size = int(answer.headers["Content-Range"].split("/")[-1])
        opening = _by_ranges(url, session, size) if size > FIRST_RANGE else _downloaded(session.get(url, stream=True))
    else:
        # A server that takes no ranges has begun to send it all.
        opening = _downloaded(answer)
    with opening as wheel:
        yield wheel


@contextmanager
def _by_ranges(url: str, session: requests.Session, size: int) -> Iterator[zipfile.ZipFile]:
    class Fetcher(RemoteFetcher):
        def get_file_size(self) -> int:
            # remotezip would ask with HEAD, which follows no redirect, and which a signed address refuses.
            return size

    try:
        with RemoteZip(  # type: ignore[no-untyped-call]
            url,
            initial_buffer_size=FIRST_RANGE,
            session=session,
            fetcher=Fetcher,
            # Not every server takes a range that counts from the end.
            support_suffix_range=False,
            headers=UNCOMPRESSED,
        ) as wheel:
            yield wheel
    except OutOfBound as error:
        raise zipfile.BadZipFile(str(error)) from None
    except (RemoteZipError, urllib3.exceptions.HTTPError) as error:
        raise requests.ConnectionError(str(error)) from None


@contextmanager
def _downloaded(answer: requests.Response) -> Iterator[zipfile.ZipFile]:
    with answer, tempfile.TemporaryFile() as copy:
        answer.raise_for_status()
        copy.writelines(answer.iter_content(PIECE))
        yield zipfile.ZipFile(copy)
