"""Reads the GPU code in a library, in little memory.

nvcc leaves one "fat binary" for each source file, with an entry for each GPU that it compiled for.
"""

import re
import struct
from typing import BinaryIO, Iterator, List, NamedTuple, Optional, Tuple

from .elf import Damaged
from .unpack import start_of_lz4, start_of_zstd

MAGIC = b"\x50\xed\x55\xba\x01\x00\x10\x00"
# The size of its entries.
HEADER = struct.Struct("<8xQ")
# Kind, size of the header, size of the payload, its packed size, PTX's minor and major version, GPU and flags.
ENTRY_HEADER = struct.Struct("<H2xIQI4xHHI8xQ")
PTX, CUBIN = 1, 2
ONE_GPU_ONLY, ONE_FAMILY_ONLY, LZ4, ZSTD = 1 << 20, 1 << 21, 0x2000, 0x8000
PTX_TARGET = re.compile(rb"^[ \t]*\.target[ \t]+(?:sm|compute)_([1-9]\d{1,2}[af]?)\W", re.MULTILINE)
KNOWN_GPU_NUMBERS = range(10, 1000)
# Only comments and the version come before PTX's target, and nvcc writes few comments.
STARTS_OF_PTX = (256, 8192)
# zstd unpacks nothing of a block until it has all of it.
LARGEST_ZSTD_BLOCK = (128 << 10) + 32
FIRST_PIECE, LARGEST_PIECE = 1 << 12, 1 << 22


class Entry(NamedTuple):
    kind: int
    gpu: str
    """As its header has it, such as 80 or 90a."""
    ptx_version: Tuple[int, int]
    flags: int
    offset: int
    size: int


def fat_binaries(file: BinaryIO, start: int, end: int, holds_nothing_else: bool = False) -> Iterator[List[Entry]]:
    """Yield the entries of each fat binary in this part of a file.

    Among other data, what only begins like one is passed over. Where there should be nothing else, it is damage.
    """
    position = _find_magic(file, start, end)
    while position is not None:
        try:
            entries, after = _read_entries(file, position, end)
        except Damaged:
            if holds_nothing_else:
                raise
            entries, after = [], position + len(MAGIC)
        if entries:
            yield entries
        position = _find_magic(file, after, end)


def label_of(entry: Entry) -> str:
    """Return what an entry's header says that it is compiled for."""
    return ("sm_" if entry.kind == CUBIN else "compute_") + entry.gpu


def code_of(file: BinaryIO, entry: Entry) -> Optional[str]:
    """Return what an entry is compiled for, such as sm_80 or compute_90a, or None for PTX that cannot be unpacked."""
    if entry.kind == CUBIN:
        return label_of(entry)
    # The driver goes by PTX's own text. TensorFlow has PTX for sm_90a alone under a header that says 90.
    for size in STARTS_OF_PTX:
        target = PTX_TARGET.search(start_of(file, entry, size) or b"")
        if target:
            return "compute_" + target.group(1).decode()
    return None


def start_of(file: BinaryIO, entry: Entry, size: int) -> Optional[bytes]:
    """Return the first bytes of an entry's code, or None if this system cannot unpack it."""
    file.seek(entry.offset)
    if entry.flags & ZSTD:
        return start_of_zstd(file.read(min(entry.size, LARGEST_ZSTD_BLOCK)), size)
    if entry.flags & LZ4:
        return start_of_lz4(file.read(min(entry.size, 2 * size)), size)
    return file.read(min(entry.size, size))


def _find_magic(file: BinaryIO, start: int, end: int) -> Optional[int]:
    # The next one usually follows at once, so the pieces begin small.
    size = FIRST_PIECE
    while start + HEADER.size <= end:
        file.seek(start)
        found = file.read(min(size + len(MAGIC) - 1, end - start)).find(MAGIC)
        if found >= 0:
            return start + found
        start += size
        size = min(2 * size, LARGEST_PIECE)
    return None


def _read_entries(file: BinaryIO, start: int, limit: int) -> Tuple[List[Entry], int]:
    """Return a fat binary's machine code and PTX, and where it ends."""
    position = start + HEADER.size
    (size,) = _unpack_at(file, HEADER, start, limit)
    end = position + size
    if end > limit:
        raise Damaged("has GPU code that is cut short")
    entries = []
    while position < end:
        fields = _unpack_at(file, ENTRY_HEADER, position, end)
        kind, header_size, payload_size, packed_size, minor, major, gpu, flags = fields
        payload = position + header_size
        position = payload + payload_size
        if header_size < ENTRY_HEADER.size or position > end:
            raise Damaged("has GPU code with a damaged header")
        if kind in (PTX, CUBIN) and gpu in KNOWN_GPU_NUMBERS:
            stored_size = min(packed_size or payload_size, payload_size)
            entries.append(Entry(kind, str(gpu) + _suffix(flags), (major, minor), flags, payload, stored_size))
    return entries, end


def _unpack_at(file: BinaryIO, layout: struct.Struct, start: int, end: int) -> Tuple[int, ...]:
    file.seek(start)
    data = file.read(min(layout.size, end - start))
    if len(data) < layout.size:
        raise Damaged("has GPU code that is cut short")
    return layout.unpack(data)


def _suffix(flags: int) -> str:
    if flags & ONE_GPU_ONLY:
        return "a"
    return "f" if flags & ONE_FAMILY_ONLY else ""
