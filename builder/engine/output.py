"""Starts a command in a container and reads what it prints.

The SDK's exec_start loses whatever arrives together with the headers, and over ssh fails if ssh ends first.
"""

import struct
from contextlib import suppress
from typing import IO, Any

import docker
from docker.utils.socket import NPIPE_ENDED, STDERR, STDOUT

from builder.engine.client import url_of

FRAME_HEADER = struct.Struct(">BxxxL")


def output_of(api: docker.APIClient, execution: str) -> tuple[bytes, bytes]:
    """Standard output and standard error. There is no time limit, as a command may be silent for an hour."""
    response: Any = api.post(
        url_of(api, f"exec/{execution}/start"),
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
    received = {STDOUT: bytearray(), STDERR: bytearray()}
    while len(header := _read(stream, FRAME_HEADER.size)) == FRAME_HEADER.size:
        kind, size = FRAME_HEADER.unpack(header)
        received[STDOUT if kind == STDOUT else STDERR] += _read(stream, size)
    return bytes(received[STDOUT]), bytes(received[STDERR])


def _read(stream: IO[bytes], size: int) -> bytes:
    try:
        return stream.read(size)
    except OSError as error:
        raise docker.errors.DockerException from error
    except Exception as error:
        # A named pipe on Windows ends with an error of pywin32's own.
        if error.args[:1] == (NPIPE_ENDED,):
            return b""
        raise
