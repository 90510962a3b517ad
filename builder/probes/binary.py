"""What a shared library tells of itself without being loaded. builder also calls this on a wheel's files."""

import mmap
import re
import struct
from typing import Any, Dict, Iterator, List

from .elf import needed

# nvcc leaves one "fat binary" for each source file, with an entry for each GPU that it compiled for.
FAT_BINARY = b"\x50\xed\x55\xba\x01\x00\x10\x00"
KINDS = {2: "sm", 1: "compute"}
ONE_GPU_ONLY = 1 << 20


def describe(path: str) -> Dict[str, List[str]]:
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return {"needed": needed(path), "gpu_code": gpu_code(data)}


def gpu_code(data: Any) -> List[str]:
    """That of the ordinary kernels. Special ones, such as flash attention, are built for fewer GPUs."""
    widest = max(_fat_binaries(data), key=len, default=[])
    return sorted(set(widest), key=lambda code: (code.startswith("compute"), int(re.sub(r"\D", "", code))))


def _fat_binaries(data: Any) -> Iterator[List[str]]:
    start = data.find(FAT_BINARY)
    while 0 <= start <= len(data) - 16:
        position, entries = start + 16, []
        end = min(position + struct.unpack_from("<Q", data, start + 8)[0], len(data))
        while position + 48 <= end:
            kind, header, payload, gpu, flags = struct.unpack_from("<H2xIQ12xI8xQ", data, position)
            if header < 48:
                break
            if kind in KINDS:
                entries.append("{}_{}{}".format(KINDS[kind], gpu, "a" if flags & ONE_GPU_ONLY else ""))
            position += header + payload
        yield entries
        start = data.find(FAT_BINARY, min(position, end))


def driver_functions(path: str) -> List[str]:
    """Those that it imports or looks up."""
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return sorted({name.decode() for name in re.findall(rb"(cu[A-Z]\w+)\0", data)})
