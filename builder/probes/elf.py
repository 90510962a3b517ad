"""Reads the dynamic section of a 64-bit shared library."""

import struct
from typing import Dict

PT_LOAD, PT_DYNAMIC = 1, 2
DT_STRTAB, DT_SONAME, DT_RPATH, DT_RUNPATH = 5, 14, 15, 29


def dynamic_strings(path: str) -> Dict[int, str]:
    """Its soname and search paths, by tag."""
    with open(path, "rb") as file:

        def read(offset: int, size: int) -> bytes:
            file.seek(offset)
            return file.read(size)

        table, size, count = struct.unpack("<32xQ14xHH", read(0, 58))
        # Each is type, offset, address, size.
        segments = [struct.unpack("<I4xQQ8xQ", read(table + index * size, 40)) for index in range(count)]
        dynamic = next(segment for segment in segments if segment[0] == PT_DYNAMIC)
        entries = dict(struct.iter_unpack("<qQ", read(dynamic[1], dynamic[3] // 16 * 16)))
        strings = next(
            entries[DT_STRTAB] - address + offset
            for kind, offset, address, length in segments
            if kind == PT_LOAD and address <= entries[DT_STRTAB] < address + length
        )
        return {
            tag: read(strings + entries[tag], 1 << 16).split(b"\0")[0].decode()
            for tag in (DT_SONAME, DT_RPATH, DT_RUNPATH)
            if tag in entries
        }
