"""Reads the dynamic section of a 64-bit shared library."""

import os
import struct
from typing import BinaryIO, Dict, List, NamedTuple, Tuple

PT_LOAD, PT_DYNAMIC = 1, 2
DT_NEEDED, DT_STRTAB, DT_STRSZ, DT_SONAME, DT_RPATH, DT_RUNPATH = 1, 5, 10, 14, 15, 29
# The offset of the table of segments, the size of one entry, and their number.
FILE_HEADER = struct.Struct("<32xQ14xHH")
SEGMENT_HEADER = struct.Struct("<I4xQQ8xQ")
# A tag and its value.
DYNAMIC_ENTRY = struct.Struct("<qQ")


class _Segment(NamedTuple):
    kind: int
    offset: int
    address: int
    size: int


def dynamic_strings(path: str) -> Dict[int, str]:
    """Return a library's soname and search paths, by tag."""
    return {tag: text for tag, text in _text_entries(path) if tag != DT_NEEDED}


def needed(path: str) -> List[str]:
    """Return the names of the libraries that it is linked against."""
    return [text for tag, text in _text_entries(path) if tag == DT_NEEDED]


def symbol_names(path: str) -> List[str]:
    """Return the symbols that a library defines and those that it imports."""
    _, strings = _dynamic_section(path)
    return strings.decode(errors="replace").split("\0")


def is_whole(path: str) -> bool:
    """Return False for a file that was cut short, or is no library."""
    try:
        with open(path, "rb") as file:
            ends = [segment.offset + segment.size for segment in _segments(file)]
            return _read(file, 0, 4) == b"\x7fELF" and max(ends) <= os.path.getsize(path)
    except (OSError, ValueError, OverflowError, struct.error):
        return False


def _segments(file: BinaryIO) -> List[_Segment]:
    table, entry_size, count = FILE_HEADER.unpack(_read(file, 0, FILE_HEADER.size))
    segments = []
    for index in range(count):
        header = _read(file, table + index * entry_size, SEGMENT_HEADER.size)
        segments.append(_Segment(*SEGMENT_HEADER.unpack(header)))
    return segments


def _read(file: BinaryIO, offset: int, size: int) -> bytes:
    file.seek(offset)
    return file.read(size)


def _text_entries(path: str) -> List[Tuple[int, str]]:
    """Return the tag and the text of each entry that names a library or a search path."""
    entries, strings = _dynamic_section(path)
    texts = []
    for tag, start in entries:
        if tag in (DT_NEEDED, DT_SONAME, DT_RPATH, DT_RUNPATH):
            end = strings.index(b"\0", start)
            texts.append((tag, strings[start:end].decode()))
    return texts


def _dynamic_section(path: str) -> Tuple[List[Tuple[int, int]], bytes]:
    """Return the section's entries, and its table of strings."""
    with open(path, "rb") as file:
        segments = _segments(file)
        dynamic = next(segment for segment in segments if segment.kind == PT_DYNAMIC)
        size_of_whole_entries = dynamic.size - dynamic.size % DYNAMIC_ENTRY.size
        entries = list(DYNAMIC_ENTRY.iter_unpack(_read(file, dynamic.offset, size_of_whole_entries)))
        values = dict(entries)
        strings_offset = _offset_in_file(values[DT_STRTAB], segments)
        return entries, _read(file, strings_offset, values[DT_STRSZ])


def _offset_in_file(address: int, segments: List[_Segment]) -> int:
    loaded = [segment for segment in segments if segment.kind == PT_LOAD]
    holder = next(segment for segment in loaded if segment.address <= address < segment.address + segment.size)
    return holder.offset + address - holder.address
