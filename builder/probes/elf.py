"""Reads a 64-bit shared library's headers, dynamic section and symbols. Any file may be given to it."""

import os
import struct
from typing import BinaryIO, Dict, List, NamedTuple, Tuple

MAGIC = b"\x7fELF"
# 64 bits, and the least significant byte first.
IDENTITY = MAGIC + b"\x02\x01"
X86_64 = b"\x3e\x00"
PT_LOAD, PT_DYNAMIC = 1, 2
DT_NULL, DT_NEEDED, DT_STRTAB, DT_STRSZ, DT_SONAME, DT_RPATH, DT_RUNPATH = 0, 1, 5, 10, 14, 15, 29
SHT_NOBITS, SHT_DYNSYM = 8, 11
STB_GLOBAL = 1
# The offsets of the tables of segments and of sections; an entry's size and their number, for each; and which section
# has the sections' names.
FILE_HEADER = struct.Struct("<32xQQ6xHHHHH")
SEGMENT_HEADER = struct.Struct("<I4xQQ8xQ")
# The offset of its name, its kind, its offset and its size.
SECTION_HEADER = struct.Struct("<II16xQQ")
# A tag and its value.
DYNAMIC_ENTRY = struct.Struct("<qQ")
# The offset of its name, its binding and type, and the section that defines it.
SYMBOL = struct.Struct("<IBxH16x")
# These bound the memory that a damaged file can ask for.
LARGEST_TABLE = 128 << 20
MOST_DYNAMIC_ENTRIES = 4096
# A longer name is cut. Only a search path is read whole: that of TensorFlow 2.20 has many thousands of characters.
LONGEST_NAME = 1024


class Damaged(ValueError):
    """A file is not what its own headers say. The message is the rest of a sentence that begins with its name."""


class Section(NamedTuple):
    name: str
    kind: int
    offset: int
    size: int


class _Segment(NamedTuple):
    kind: int
    offset: int
    address: int
    size: int


def dynamic_strings(path: str) -> Dict[int, str]:
    """Return a library's soname and search paths, by tag."""
    with open(path, "rb") as file:
        entries, strings = _dynamic_section(file)
    starts = {tag: start for tag, start in entries if tag in (DT_SONAME, DT_RPATH, DT_RUNPATH)}
    return {tag: _text_at(strings, start, longest=len(strings)) for tag, start in starts.items()}


def needed(path: str) -> List[str]:
    """Return the names of the libraries that it is linked against."""
    with open(path, "rb") as file:
        entries, strings = _dynamic_section(file)
    return [_text_at(strings, start) for tag, start in entries if tag == DT_NEEDED]


def imported_symbols(path: str) -> List[str]:
    """Return the symbols without which it does not load. A library with no table of sections shows none."""
    with open(path, "rb") as file:
        tables = [section for section in sections(file) if section.kind == SHT_DYNSYM]
        if not tables:
            return []
        _, strings = _dynamic_section(file)
        symbols = _read(file, tables[0].offset, tables[0].size - tables[0].size % SYMBOL.size)
    starts = {start for start, info, section in SYMBOL.iter_unpack(symbols) if not section and info >> 4 == STB_GLOBAL}
    return [_text_at(strings, start) for start in sorted(starts)]


def sections(file: BinaryIO) -> List[Section]:
    """Return the sections that lie in the file. The loader needs none, so a damaged table counts as no table."""
    _, table, _, _, entry_size, count, names_index = _file_header(file)
    if names_index >= count:
        return []
    try:
        headers = _entries(file, SECTION_HEADER, table, entry_size, count)
        names = _read(file, *headers[names_index][2:])
        found = [Section(_text_at(names, start), kind, offset, size) for start, kind, offset, size in headers]
    except Damaged:
        return []
    end = _size_of(file)
    return [section for section in found if section.kind != SHT_NOBITS and section.offset + section.size <= end]


def is_whole(path: str) -> bool:
    """Return False for a file that was cut short, or is no library."""
    try:
        with open(path, "rb") as file:
            return bool(_segments(file))
    except (OSError, Damaged):
        return False


def is_for_another_processor(path: str) -> bool:
    """Return whether it is an ELF file, but not for x86-64. Some wheels have a library for each platform."""
    with open(path, "rb") as file:
        start = file.read(20)
    return len(start) == 20 and start.startswith(MAGIC) and start[18:] != X86_64


def _file_header(file: BinaryIO) -> Tuple[int, ...]:
    file.seek(0)
    if file.read(len(IDENTITY)) != IDENTITY:
        raise Damaged("is not a 64-bit ELF file")
    return FILE_HEADER.unpack(_read(file, 0, FILE_HEADER.size))


def _segments(file: BinaryIO) -> List[_Segment]:
    table, _, entry_size, count, _, _, _ = _file_header(file)
    segments = [_Segment(*entry) for entry in _entries(file, SEGMENT_HEADER, table, entry_size, count)]
    end = _size_of(file)
    if any(segment.offset + segment.size > end for segment in segments):
        raise Damaged("is cut short")
    return segments


def _entries(file: BinaryIO, layout: struct.Struct, offset: int, entry_size: int, count: int) -> List[Tuple[int, ...]]:
    if entry_size < layout.size:
        raise Damaged("has a damaged header")
    table = _read(file, offset, entry_size * count)
    return [layout.unpack_from(table, index * entry_size) for index in range(count)]


def _size_of(file: BinaryIO) -> int:
    return file.seek(0, os.SEEK_END)


def _read(file: BinaryIO, offset: int, size: int) -> bytes:
    if offset + size > _size_of(file):
        raise Damaged("is cut short")
    if size > LARGEST_TABLE:
        raise Damaged("has a table past the limit of {} MiB".format(LARGEST_TABLE >> 20))
    file.seek(offset)
    return file.read(size)


def _text_at(strings: bytes, start: int, longest: int = LONGEST_NAME) -> str:
    if start >= len(strings):
        raise Damaged("has a damaged table of names")
    end = strings.find(b"\0", start, start + longest)
    return strings[start : end if end >= 0 else start + longest].decode(errors="replace")


def _dynamic_section(file: BinaryIO) -> Tuple[List[Tuple[int, int]], bytes]:
    """Return the section's entries, and its table of strings."""
    segments = _segments(file)
    entries = []
    for segment in [segment for segment in segments if segment.kind == PT_DYNAMIC][:1]:
        count = min(segment.size // DYNAMIC_ENTRY.size, MOST_DYNAMIC_ENTRIES)
        for tag, value in _entries(file, DYNAMIC_ENTRY, segment.offset, DYNAMIC_ENTRY.size, count):
            if tag == DT_NULL:
                break
            entries.append((tag, value))
    values = dict(entries)
    if DT_STRTAB not in values or DT_STRSZ not in values:
        raise Damaged("has no dynamic section")
    return entries, _read(file, _offset_in_file(values[DT_STRTAB], segments), values[DT_STRSZ])


def _offset_in_file(address: int, segments: List[_Segment]) -> int:
    for segment in segments:
        if segment.kind == PT_LOAD and segment.address <= address < segment.address + segment.size:
            return segment.offset + address - segment.address
    raise Damaged("has a damaged dynamic section")
