"""What a shared library tells of itself without being loaded. builder also calls this on a wheel's files."""

import mmap
import re
import struct
from typing import Any, Dict, Iterator, List, Tuple

from .elf import needed

# nvcc leaves one "fat binary" for each source file, with an entry for each GPU that it compiled for.
FAT_BINARY = b"\x50\xed\x55\xba\x01\x00\x10\x00"
KINDS = {2: "sm", 1: "compute"}
ONE_GPU_ONLY = 1 << 20
# The size of its entries.
BINARY_HEADER = struct.Struct("<8xQ")
# Kind, size of the header, size of the payload, GPU and flags.
ENTRY_HEADER = struct.Struct("<H2xIQ12xI8xQ")


def describe(path: str) -> Dict[str, List[str]]:
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return {"needed": needed(path), "gpu_code": gpu_code(data)}


def gpu_code(data: Any) -> List[str]:
    """Return what the ordinary kernels are compiled for, such as sm_80 and compute_80.

    Special ones, such as flash attention, are built for fewer GPUs.
    """
    widest = max(_fat_binaries(data), key=len, default=[])
    return sorted(set(widest), key=_machine_code_first)


def _machine_code_first(code: str) -> Tuple[bool, int]:
    gpu = int(re.sub(r"\D", "", code))
    return code.startswith("compute"), gpu


def _fat_binaries(data: Any) -> Iterator[List[str]]:
    """Yield, for each fat binary, what its entries are compiled for."""
    start = data.find(FAT_BINARY)
    while 0 <= start <= len(data) - BINARY_HEADER.size:
        (size,) = BINARY_HEADER.unpack_from(data, start)
        position = start + BINARY_HEADER.size
        end = min(position + size, len(data))
        entries = []
        while position + ENTRY_HEADER.size <= end:
            kind, header_size, payload_size, gpu, flags = ENTRY_HEADER.unpack_from(data, position)
            if header_size < ENTRY_HEADER.size:
                break
            if kind in KINDS:
                suffix = "a" if flags & ONE_GPU_ONLY else ""
                entries.append("{}_{}{}".format(KINDS[kind], gpu, suffix))
            position += header_size + payload_size
        yield entries
        start = data.find(FAT_BINARY, min(position, end))


def driver_functions(path: str) -> List[str]:
    """Return the driver's functions that a library imports or looks up."""
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return sorted({name.decode() for name in re.findall(rb"(cu[A-Z]\w+)\0", data)})
