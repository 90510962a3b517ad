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
from typing import Optional

PAUSES = (1, 2, 4, 8)
TIMEOUT = 60


def conda_package(pin: str, folder: Path) -> Path:
    """Fetches SUBDIR/FILE@sha256:HASH from conda-forge, or the host's mirror of it."""
    name, _, sha256 = pin.partition("@sha256:")
    channel = os.environ.get("BUILDER_CONDA_FORGE")
    if not channel:
        from rattler import Channel

        channel = str(Channel("conda-forge").base_url)
    return download(f"{channel.rstrip('/')}/{name}", folder / Path(name).name, sha256)


def download(url: str, path: Path, sha256: Optional[str]) -> Path:
    print(f"downloading {path.name}\n", end="")  # one write, since threads share the output
    for pause in (*PAUSES, None):
        try:
            _continue_download(url, path)
            break
        except (OSError, http.client.HTTPException) as error:
            refused = isinstance(error, urllib.error.HTTPError) and error.code in (401, 403, 404, 407)
            if refused or pause is None or "No space left" in str(error):
                sys.exit(f"download failed: {path.name}: {error}")
            print(f"retrying {path.name} in {pause} s: {error}\n", end="")
            time.sleep(pause)
    found = _sha256(path)
    if sha256 and found != sha256:
        sys.exit(f"hash mismatch for {path.name}: pinned {sha256}, downloaded {found}")
    return path


def _sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        for chunk in iter(lambda: file.read(1 << 20), b""):
            digest.update(chunk)
    return digest.hexdigest()


def _continue_download(url: str, path: Path) -> None:
    parts = urllib.parse.urlsplit(url)
    login, _, server = parts.netloc.rpartition("@")
    # Some CDNs refuse urllib's own user agent.
    request = urllib.request.Request(parts._replace(netloc=server).geturl(), headers={"User-Agent": "builder"})
    if login:
        secret = urllib.parse.unquote_to_bytes(login if ":" in login else f"{login}:")
        request.add_unredirected_header("Authorization", f"Basic {base64.b64encode(secret).decode()}")
    if path.exists():
        request.add_header("Range", f"bytes={path.stat().st_size}-")
    context = ssl.create_default_context()
    if {server, parts.hostname} & set(os.environ.get("PIP_TRUSTED_HOST", "").split()):
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE

    response = urllib.request.urlopen(request, timeout=TIMEOUT, context=context)
    with response, path.open("ab" if response.status == 206 else "wb") as file:
        for chunk in iter(lambda: response.read(1 << 20), b""):
            file.write(chunk)
        if response.length:
            raise ConnectionError(f"connection closed with {response.length} bytes to go")
