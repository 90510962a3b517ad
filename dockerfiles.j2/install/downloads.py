"""Downloads by hash, with retries. It also runs on the image's own Python, so it keeps to 3.6."""

import base64
import hashlib
import http.client
import os
import ssl
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path
from typing import Iterator, Optional

PAUSES = (1, 2, 4, 8)
TIMEOUT = 60
CHUNK = 1 << 20


def conda_package(pin: str, folder: Path) -> Path:
    return _save(conda_chunks(pin), folder / conda_file_name(pin))


def conda_file_name(pin: str) -> str:
    return Path(pin.partition("@sha256:")[0]).name


def conda_chunks(pin: str) -> Iterator[bytes]:
    """Fetches SUBDIR/FILE@sha256:HASH from conda-forge, or the host's mirror of it."""
    path, _, sha256 = pin.partition("@sha256:")
    channel = os.environ.get("BUILDER_CONDA_FORGE")
    if not channel:
        from rattler import Channel

        channel = str(Channel("conda-forge").base_url)
    return _checked_chunks(f"{channel.rstrip('/')}/{path}", conda_file_name(pin), sha256)


def download(url: str, path: Path, sha256: Optional[str]) -> Path:
    return _save(_checked_chunks(url, path.name, sha256), path)


def _save(chunks: Iterator[bytes], path: Path) -> Path:
    with path.open("wb") as file:
        file.writelines(chunks)
    return path


def _checked_chunks(url: str, name: str, sha256: Optional[str]) -> Iterator[bytes]:
    """The hash is known only after the last chunk, so the caller must read them all."""
    print(f"downloading {name}\n", end="")  # one write, since threads share the output
    digest = hashlib.sha256()
    received = 0
    for pause in (*PAUSES, None):
        try:
            for chunk in _chunks_from(received, url):
                digest.update(chunk)
                received += len(chunk)
                yield chunk
            break
        except (OSError, http.client.HTTPException) as error:
            refused = isinstance(error, urllib.error.HTTPError) and error.code in (401, 403, 404, 407)
            if refused or pause is None:
                sys.exit(f"download failed: {name}: {error}")
            print(f"retrying {name} in {pause} s: {error}\n", end="")
            time.sleep(pause)
    if sha256 and digest.hexdigest() != sha256:
        sys.exit(f"hash mismatch for {name}: pinned {sha256}, downloaded {digest.hexdigest()}")


def _chunks_from(start: int, url: str) -> Iterator[bytes]:
    with _open(url, start) as response:
        # A server that takes no ranges begins again.
        to_skip = 0 if response.status == 206 else start
        for chunk in iter(lambda: response.read(CHUNK), b""):
            yield chunk[to_skip:]
            to_skip = max(0, to_skip - len(chunk))
        if response.length:
            raise ConnectionError(f"connection closed with {response.length} bytes to go")


def _open(url: str, start: int) -> http.client.HTTPResponse:
    parts = urllib.parse.urlsplit(url)
    login, _, server = parts.netloc.rpartition("@")
    # Some CDNs refuse urllib's own user agent.
    request = urllib.request.Request(parts._replace(netloc=server).geturl(), headers={"User-Agent": "builder"})
    if login:
        secret = urllib.parse.unquote_to_bytes(login if ":" in login else f"{login}:")
        request.add_unredirected_header("Authorization", f"Basic {base64.b64encode(secret).decode()}")
    if start:
        request.add_header("Range", f"bytes={start}-")
    context = ssl.create_default_context()
    if {server, parts.hostname} & set(os.environ.get("PIP_TRUSTED_HOST", "").split()):
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    response: http.client.HTTPResponse = urllib.request.urlopen(request, timeout=TIMEOUT, context=context)
    return response
