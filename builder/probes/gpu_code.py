"""Sums up the fat binaries of one library."""

import os
import re
import struct
from collections import Counter
from typing import Any, BinaryIO, Dict, Iterable, Iterator, List, Optional, Set, Tuple

from .elf import MAGIC, sections
from .fat_binary import CUBIN, PTX, Entry, code_of, fat_binaries, label_of, start_of

LINKED, RELOCATABLE = ".nv_fatbin", "__nv_relfatbin"
# Code that a library hands to the driver itself lies among its other data.
DATA_SECTIONS = (".rodata", ".lrodata", ".data", ".ldata")
# It stands for PTX that cannot be read here.
UNREAD = "unread"
# A cubin is an ELF file. Up to version 7 of its ABI, its `e_version` is the CUDA that compiled it, such as 128.
CUBIN_HEADER = struct.Struct("<4s4xB11xI")
LAST_ABI_THAT_TELLS_CUDA = 7
# CUDA 12 uses the later ABI only from this GPU on.
FIRST_GPU_OF_LATER_ABI = 100


def read_gpu_code(path: str) -> Dict[str, Any]:
    """Return a library's `kernels`, the latest version of its `ptx`, and the `cuda` that compiled it if that shows.

    `kernels` has each list of targets, such as sm_80 and compute_80, with the number of fat binaries that have it.
    """
    with open(path, "rb") as file:
        by_section: Dict[str, List[Set[str]]] = {LINKED: [], RELOCATABLE: []}
        ptx_versions: Set[Tuple[int, int]] = set()
        cuda = None
        for section, entries in _all_fat_binaries(file):
            by_section.setdefault(section, []).append({code_of(file, entry) or UNREAD for entry in entries})
            ptx_versions.update(entry.ptx_version for entry in entries if entry.kind == PTX)
            cuda = cuda or _cuda_that_compiled(file, entries)
    _add_relocatable_ptx(by_section.pop(RELOCATABLE), by_section[LINKED])
    counts = Counter(in_order(targets) for section in by_section.values() for targets in section)
    return {
        "kernels": [{"targets": list(targets), "count": count} for targets, count in counts.most_common()],
        "ptx": "{}.{}".format(*max(ptx_versions)) if ptx_versions else None,
        "cuda": cuda,
    }


def widest_targets(path: str) -> List[str]:
    """Return the longest list of targets. Locks keep it, so it rests on headers alone, which every system can read."""
    with open(path, "rb") as file:
        lists = [in_order(set(map(label_of, entries))) for _, entries in _all_fat_binaries(file)]
    widest = max(lists, key=len, default=())
    return list(widest)


def in_order(targets: Iterable[str]) -> Tuple[str, ...]:
    """Return the targets with machine code before PTX, and the oldest GPU first."""
    return tuple(sorted(targets, key=lambda target: (not target.startswith("sm_"), _gpu_number(target), target)))


def _gpu_number(target: str) -> int:
    return int(re.sub(r"\D", "", target) or 0)


def _all_fat_binaries(file: BinaryIO) -> Iterator[Tuple[str, List[Entry]]]:
    """Yield each fat binary with the name of its section."""
    known = sections(file)
    parts = {
        part.name: (part.offset, part.size) for part in known if part.name in (LINKED, RELOCATABLE, *DATA_SECTIONS)
    }
    if not known:
        parts = {"": (0, file.seek(0, os.SEEK_END))}
    for name, (offset, size) in parts.items():
        for entries in fat_binaries(file, offset, offset + size, holds_nothing_else=name in (LINKED, RELOCATABLE)):
            yield name, entries


def _add_relocatable_ptx(relocatable: List[Set[str]], linked: List[Set[str]]) -> None:
    """Give the fat binary that was linked from the relocatable ones their PTX, which the driver can link instead."""
    if not relocatable:
        return
    shared = set.intersection(*relocatable)
    machine_code = {target for target in shared if target.startswith("sm_")}
    for targets in reversed(linked):
        if machine_code <= targets and all(target.startswith("sm_") for target in targets):
            targets.update(shared)
            return
    linked += relocatable


def _cuda_that_compiled(file: BinaryIO, entries: List[Entry]) -> Optional[str]:
    cubins = [entry for entry in entries if entry.kind == CUBIN and _gpu_number(entry.gpu) < FIRST_GPU_OF_LATER_ABI]
    header = start_of(file, cubins[0], CUBIN_HEADER.size) if cubins else None
    if not header or len(header) < CUBIN_HEADER.size:
        return None
    magic, abi, version = CUBIN_HEADER.unpack(header)
    if magic != MAGIC:
        return None
    if abi > LAST_ABI_THAT_TELLS_CUDA:
        return "13"
    return "{}.{}".format(*divmod(version, 10)) if 50 <= version < 130 else None
