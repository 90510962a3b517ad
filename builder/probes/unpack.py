"""Unpacks the start of a compressed entry of a fat binary. A probe can import no package that would."""

import ctypes
import functools
from typing import Any, Optional, Tuple

from .elf import Damaged

LZ4_SHORTEST_MATCH = 4
# In either half of an LZ4 token, this says that more bytes of the length follow.
LZ4_MORE = 15


class _Buffer(ctypes.Structure):
    """ZSTD_inBuffer and ZSTD_outBuffer."""

    _fields_ = (("address", ctypes.c_void_p), ("size", ctypes.c_size_t), ("position", ctypes.c_size_t))


def start_of_lz4(packed: bytes, size: int) -> bytes:
    """Return up to `size` bytes of an LZ4 block, of which `packed` may be only the start."""
    plain = bytearray()
    position = 0
    while position < len(packed) and len(plain) < size:
        token = packed[position]
        length, position = _lz4_length(packed, position + 1, token >> 4)
        plain += packed[position : position + length]
        position += length
        if position + 2 > len(packed):
            break
        distance = int.from_bytes(packed[position : position + 2], "little")
        length, position = _lz4_length(packed, position + 2, token & LZ4_MORE)
        if not 0 < distance <= len(plain):
            raise Damaged("has GPU code that cannot be unpacked")
        # Byte by byte, since a match may overlap what it writes.
        for _ in range(min(length + LZ4_SHORTEST_MATCH, size)):
            plain.append(plain[-distance])
    return bytes(plain[:size])


def _lz4_length(packed: bytes, position: int, length: int) -> Tuple[int, int]:
    """Return the whole of a length that a token begins, and the position after it."""
    goes_on = length == LZ4_MORE
    while goes_on and position < len(packed):
        length += packed[position]
        goes_on = packed[position] == 255
        position += 1
    return length, position


def start_of_zstd(packed: bytes, size: int) -> Optional[bytes]:
    """Return up to `size` bytes of a zstd frame, or None if this system has no libzstd. apt, rpm and conda need it."""
    zstd = _libzstd()
    if not zstd:
        return None
    plain = ctypes.create_string_buffer(size)
    source = _Buffer(ctypes.cast(ctypes.c_char_p(packed), ctypes.c_void_p), len(packed), 0)
    target = _Buffer(ctypes.addressof(plain), size, 0)
    stream = ctypes.c_void_p(zstd.ZSTD_createDStream())
    zstd.ZSTD_initDStream(stream)
    status = zstd.ZSTD_decompressStream(stream, ctypes.byref(target), ctypes.byref(source))
    zstd.ZSTD_freeDStream(stream)
    if zstd.ZSTD_isError(ctypes.c_size_t(status)):
        raise Damaged("has GPU code that cannot be unpacked")
    return plain.raw[: target.position]


@functools.lru_cache(maxsize=None)
def _libzstd() -> Any:
    try:
        zstd = ctypes.CDLL("libzstd.so.1")
    except OSError:
        return None
    zstd.ZSTD_createDStream.restype = ctypes.c_void_p
    zstd.ZSTD_decompressStream.restype = ctypes.c_size_t
    return zstd
