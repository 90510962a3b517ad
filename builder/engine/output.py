"""Starts a command in a container and reads what it prints.

The SDK's exec_start loses whatever arrives together with the headers, and over ssh fails if ssh ends first.
"""

import struct
from contextlib import suppress
from typing import IO, Any

import docker
from docker.utils.socket import NPIPE_ENDED, STDOUT

from builder.engine.api import Api

# The stream that a frame belongs to, and its size.
FRAME_HEADER = struct.Struct(">BxxxL")


def output_of(api: Api, execution: str) -> tuple[bytes, bytes]:
    """Return standard output and standard error. There is no time limit, as a command may be silent for an hour."""
    response: Any = api.post(
        api.url_of(f"exec/{execution}/start"),
        json={"Detach": False, "Tty": False},
        headers={"Connection": "Upgrade", "Upgrade": "tcp"},
        stream=True,
    )
    try:
        if not response.ok:
            raise docker.errors.APIError(response.reason, response, response.text)
        # The buffer that the headers were read through. No public name reaches it.
        return _demultiplex(response.raw._fp.fp)
    finally:
        with suppress(BrokenPipeError):
            response.close()


def _demultiplex(stream: IO[bytes]) -> tuple[bytes, bytes]:
    stdout = bytearray()
    stderr = bytearray()
    while True:
        header = _read(stream, FRAME_HEADER.size)
        if len(header) < FRAME_HEADER.size:
            return bytes(stdout), bytes(stderr)
        kind, size = FRAME_HEADER.unpack(header)
        if kind == STDOUT:
            stdout += _read(stream, size)
        else:
            stderr += _read(stream, size)


def _read(stream: IO[bytes], size: int) -> bytes:
    try:
        return stream.read(size)
    except OSError as error:
        raise docker.errors.DockerException from error
    except Exception as error:
        # A named pipe on Windows ends with an error of pywin32's own.
        if error.args and error.args[0] == NPIPE_ENDED:
            return b""
        raise
