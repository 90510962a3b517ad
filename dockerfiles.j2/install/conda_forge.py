"""Downloads pinned conda-forge archives, from the host's mirror if it has one."""

import base64
import hashlib
import http.client
import os
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path
from typing import BinaryIO

PAUSES = (1, 2, 4, 8)
TIMEOUT = 60


def download(pin: str, folder: Path) -> Path:
    """Fetches SUBDIR/FILE@sha256:HASH into the folder."""
    name, _, pinned = pin.partition("@sha256:")
    path = folder / Path(name).name
    print(f"downloading {path.name}\n", end="")
    for pause in (*PAUSES, None):
        try:
            _continue_download(name, path)
            break
        except (OSError, http.client.HTTPException) as error:
            refused = isinstance(error, urllib.error.HTTPError) and error.code in (401, 403, 404, 407)
            if refused or pause is None or "No space left" in str(error):
                sys.exit(f"download failed: {path.name}: {error}")
            print(f"retrying {path.name} in {pause} s: {error}\n", end="")
            time.sleep(pause)
    with path.open("rb") as file:
        found = _sha256(file)
    if found != pinned:
        sys.exit(f"hash mismatch for {path.name}: pinned {pinned}, downloaded {found}")
    return path


def _sha256(file: BinaryIO) -> str:
    digest = hashlib.sha256()
    while chunk := file.read(1 << 20):
        digest.update(chunk)
    return digest.hexdigest()


def _continue_download(name: str, path: Path) -> None:
    request = _request(name)
    if path.exists():
        request.add_header("Range", f"bytes={path.stat().st_size}-")
    with (
        urllib.request.urlopen(request, timeout=TIMEOUT) as response,
        path.open("ab" if response.status == 206 else "wb") as file,
    ):
        while chunk := response.read(1 << 20):
            file.write(chunk)
        if response.length:
            raise ConnectionError(f"connection closed with {response.length} bytes to go")


def _request(name: str) -> urllib.request.Request:
    channel = urllib.parse.urlsplit(os.environ.get("BUILDER_CONDA_FORGE") or _default_channel())
    login, _, host = channel.netloc.rpartition("@")
    address = channel._replace(netloc=host).geturl().rstrip("/")
    # Some CDNs refuse urllib's own user agent.
    request = urllib.request.Request(f"{address}/{name}", headers={"User-Agent": "builder"})
    if login:
        secret = urllib.parse.unquote_to_bytes(login if ":" in login else f"{login}:")
        request.add_unredirected_header("Authorization", f"Basic {base64.b64encode(secret).decode()}")
    return request


def _default_channel() -> str:
    from rattler import Channel  # slow to import, and not needed with a mirror

    return str(Channel("conda-forge").base_url)
