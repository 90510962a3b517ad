"""What a shared library tells of itself without being loaded. builder also calls this on a wheel's files."""

import contextlib
import mmap
import os
import re
from typing import Any, BinaryIO, Dict, Iterator, List, Optional, Set, Tuple

from . import fat_binary
from .elf import (
    DT_SONAME,
    MAGIC,
    Damaged,
    dynamic_strings,
    imported_symbols,
    is_for_another_processor,
    needed,
    sections,
)
from .gpu_code import LINKED, RELOCATABLE, read_gpu_code, widest_targets
from .nvidia_libraries import DRIVER, product_of

SHARED_LIBRARY = re.compile(r"\.so(\.\d+)*$")
PYTHON_MODULE = re.compile(r"(\.cpython-.*|\.abi3|^tensorrt)\.so$")
CUDA_SYMBOL = re.compile(r"_*(cuda|cublas|cudnn|cufft|curand|cusolver|cusparse|nvrtc|nccl)[A-Z]|cuInit$")
# A search for the end of a library's name is many times faster than one for its start.
END_OF_A_NAME = re.compile(rb"\.so((?:\.\d+)*)\.?\0")
START_OF_A_NAME = re.compile(rb"lib[\w-]+$")
LONGEST_NAME = 80
LONGEST_SCRIPT = 4096
PIECE = 1 << 22

Binary = Dict[str, Any]


def describe(path: str) -> Dict[str, List[str]]:
    """Return what a framework's library links, and what its ordinary kernels are compiled for.

    Special ones, such as flash attention, are built for fewer GPUs.
    """
    return {"needed": needed(path), "gpu_code": widest_targets(path)}


def examine_package(paths: List[str], frameworks: Dict[str, str]) -> List[Binary]:
    """Describe those of a package's libraries that concern the GPU, those that link these, and the damaged ones.

    `frameworks` has, by its key, a pattern for the libraries and the symbols that each framework offers.
    """
    binaries = [_examine(path, frameworks) for path in paths]
    chosen = [binary for binary in binaries if _concerns_the_gpu(binary)]
    # The list grows as it is read, so that what links a library that links one is found too.
    for binary in chosen:
        chosen += [other for other in binaries if binary["soname"] in other["needed"] and other not in chosen]
    return sorted(chosen, key=lambda binary: binary["path"])


def kernels_in(paths: List[str]) -> List[Dict[str, Any]]:
    """Return the kernels of a framework's libraries. One that is gone or damaged fails a check of its own."""
    kernels = []
    for path in paths:
        if not is_nvidias(os.path.basename(path)) and has_fat_binary_section(path):
            with contextlib.suppress(Damaged):
                kernels += read_gpu_code(path)["kernels"]
    return kernels


def is_nvidias(file_name: str) -> bool:
    """Return whether this is a library of CUDA, cuDNN or the like. Those of RAPIDS are judged like anyone's."""
    return file_name.startswith("lib") and product_of(file_name) not in (None, "RAPIDS")


def is_library_wheel(name: str, libraries: List[str]) -> bool:
    """Return whether a distribution only carries NVIDIA's libraries, which are checked for those who load them."""
    names = [os.path.basename(path) for path in libraries]
    if name.startswith("nvidia-"):
        return not any(map(PYTHON_MODULE.search, names))
    return bool(names) and all(map(is_nvidias, names))


def is_meant_to_load(path: str, recorded_size: Optional[int]) -> bool:
    """Return False for a linker's script, a placeholder or another platform's library, which end in .so too."""
    try:
        with open(path, "rb") as file:
            if file.read(len(MAGIC)) == MAGIC:
                return not is_for_another_processor(path)
    except OSError:
        return True
    # One that has another size than it was installed with has been cut.
    size = os.path.getsize(path)
    return size > LONGEST_SCRIPT or recorded_size not in (None, size)


def has_fat_binary_section(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return any(section.name in (LINKED, RELOCATABLE) for section in sections(file))
    except (OSError, Damaged):
        return False


def driver_functions(path: str) -> List[str]:
    """Return the driver's functions that a library imports or looks up."""
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return sorted({name.decode() for name in re.findall(rb"(cu[A-Z]\w+)\0", data)})


def _examine(path: str, frameworks: Dict[str, str]) -> Binary:
    name = os.path.basename(path)
    binary: Binary = {"path": path, "soname": name, "needed": []}
    try:
        linked = needed(path)
        symbols = imported_symbols(path)
        names, has_magic = _search_constants(path)
        binary.update(
            soname=dynamic_strings(path).get(DT_SONAME, name),
            needed=linked,
            names=sorted(names - set(linked)),
            imports_cuda=any(map(CUDA_SYMBOL.match, symbols)),
            frameworks=_offered_by(frameworks, linked),
        )
        # NVIDIA's own libraries choose among kernels for single GPUs, so its tables speak for them.
        if not is_nvidias(name) and (has_magic or has_fat_binary_section(path) or _concerns_the_gpu(binary)):
            binary.update(read_gpu_code(path))
        # Old extensions link nothing. Where there is no GPU code, such symbols are those of an optional bridge.
        if binary.get("kernels"):
            binary["frameworks"] = _offered_by(frameworks, linked + symbols)
    except Damaged as damage:
        binary["damage"] = str(damage)
    except OSError as error:
        binary["damage"] = "cannot be read ({})".format(error.strerror)
    return binary


def _offered_by(frameworks: Dict[str, str], names: List[str]) -> List[str]:
    return [key for key, offers in frameworks.items() if any(map(re.compile(offers).match, names))]


def _concerns_the_gpu(binary: Binary) -> bool:
    if any(binary.get(fact) for fact in ("damage", "kernels", "frameworks", "imports_cuda")):
        return True
    if is_nvidias(os.path.basename(binary["path"])) and product_of(binary["soname"]) != DRIVER:
        return True
    # Video codecs and network libraries name the driver, and do without it.
    named = [name for name in binary["names"] if product_of(name) != DRIVER]
    return any(map(product_of, binary["needed"] + named))


def _search_constants(path: str) -> Tuple[Set[str], bool]:
    """Return NVIDIA's libraries that a library names among its constants, and whether a fat binary may be there."""
    names = set()
    has_magic = False
    with open(path, "rb") as file:
        for piece in _pieces_of_constants(file):
            has_magic = has_magic or fat_binary.MAGIC in piece
            for end in END_OF_A_NAME.finditer(piece):
                start = START_OF_A_NAME.search(piece[max(end.start() - LONGEST_NAME, 0) : end.start()])
                if start:
                    names.add((start.group() + b".so" + end.group(1)).decode())
    return set(filter(product_of, names)), has_magic


def _pieces_of_constants(file: BinaryIO) -> Iterator[bytes]:
    """Yield them in pieces that overlap, so that each name is whole in one."""
    known = sections(file)
    spans = [(section.offset, section.size) for section in known if section.name == ".rodata"][:1]
    for offset, size in spans if known else [(0, file.seek(0, os.SEEK_END))]:
        for start in range(offset, offset + size, PIECE):
            file.seek(start)
            yield file.read(min(PIECE + 2 * LONGEST_NAME, offset + size - start))
