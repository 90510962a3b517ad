"""Writes a tiny shared library whose functions forward to any address, with no compiler.

It serves as the simulated driver, and as a caller of dlopen that has another library's search path.
"""

import ctypes
import struct
import tempfile
from typing import Any, Dict, List

from .elf import DT_STRSZ, DT_STRTAB, PT_DYNAMIC, PT_LOAD

PAGE = 4096
HEADERS = 64 + 4 * 56
PT_GNU_STACK = 0x6474E551
DT_HASH, DT_SYMTAB, DT_SYMENT = 4, 6, 11
GLOBAL_OBJECT, GLOBAL_FUNCTION = 0x11, 0x12
READ_EXECUTE, READ_WRITE = 5, 6
STUB_SIZE = 16
SYMBOL_SIZE = 24
SLOT_SIZE = 8


def load_shim(functions: Dict[str, Any], dynamic_strings: Dict[int, str], mode: int = ctypes.RTLD_LOCAL) -> ctypes.CDLL:
    """Load a library of these ctypes functions. Each has at most six arguments, and the caller keeps it alive."""
    with tempfile.NamedTemporaryFile(suffix=".so") as file:
        file.write(_library(list(functions), dynamic_strings))
        file.flush()
        library = ctypes.CDLL(file.name, mode)
    slots = (ctypes.c_void_p * len(functions)).in_dll(library, "slots")
    for index, function in enumerate(functions.values()):
        slots[index] = ctypes.cast(function, ctypes.c_void_p).value
    return library


def _stub(address: int, slot: int) -> bytes:
    # sub rsp, 8; call [slot]; add rsp, 8; ret. A call, not a jump: dlopen looks at who called it.
    return b"\x48\x83\xec\x08\xff\x15" + struct.pack("<i", slot - address - 10) + b"\x48\x83\xc4\x08\xc3\xcc"


def _library(names: List[str], dynamic_strings: Dict[int, str]) -> bytes:
    """Return the file: headers, code, symbols, hashes and strings; on a writable page, slots and dynamic section."""
    strings = b"\0"
    offsets = {}
    for text in [*names, "slots", *dynamic_strings.values()]:
        offsets[text] = len(strings)
        strings += text.encode() + b"\0"

    # Besides the functions, there are the null symbol and `slots`.
    count = len(names) + 2
    symbols_at = HEADERS + STUB_SIZE * len(names)
    hash_at = symbols_at + SYMBOL_SIZE * count
    strings_at = hash_at + 4 * (3 + count)
    slots_at = (strings_at + len(strings)) // PAGE * PAGE + PAGE
    dynamic_at = slots_at + SLOT_SIZE * len(names)

    code = b""
    symbols = bytes(SYMBOL_SIZE)
    for index, name in enumerate(names):
        address = HEADERS + STUB_SIZE * index
        code += _stub(address, slots_at + SLOT_SIZE * index)
        symbols += struct.pack("<IBBHQQ", offsets[name], GLOBAL_FUNCTION, 0, 1, address, STUB_SIZE)
    symbols += struct.pack("<IBBHQQ", offsets["slots"], GLOBAL_OBJECT, 0, 1, slots_at, SLOT_SIZE * len(names))
    # One bucket, whose chain runs through every symbol.
    hashes = struct.pack("<%dI" % (3 + count), 1, count, 1, 0, *range(2, count), 0)

    tags = {
        DT_HASH: hash_at,
        DT_STRTAB: strings_at,
        DT_SYMTAB: symbols_at,
        DT_STRSZ: len(strings),
        DT_SYMENT: SYMBOL_SIZE,
    }
    tags.update({tag: offsets[text] for tag, text in dynamic_strings.items()})
    dynamic = b"".join(struct.pack("<qQ", *entry) for entry in tags.items()) + bytes(16)
    data = bytes(SLOT_SIZE * len(names)) + dynamic

    def segment(kind: int, flags: int, start: int, size: int, alignment: int) -> bytes:
        return struct.pack("<IIQQQQQQ", kind, flags, start, start, start, size, size, alignment)

    # A little-endian x86-64 shared object with four segments and no sections.
    header = b"\x7fELF\x02\x01\x01" + struct.pack("<9xHHIQQQIHHHHHH", 3, 62, 1, 0, 64, 0, 0, 64, 56, 4, 64, 0, 0)
    header += segment(PT_LOAD, READ_EXECUTE, 0, slots_at, PAGE)
    header += segment(PT_LOAD, READ_WRITE, slots_at, len(data), PAGE)
    header += segment(PT_DYNAMIC, READ_WRITE, dynamic_at, len(dynamic), 8)
    header += segment(PT_GNU_STACK, READ_WRITE, 0, 0, 16)
    return (header + code + symbols + hashes + strings).ljust(slots_at, b"\0") + data
