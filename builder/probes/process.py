"""The shared libraries that this process has loaded."""

import ctypes
import os
import re
import sys
from types import ModuleType
from typing import Any, List, Set

from .nvidia_libraries import DRIVER, linux_pattern, product_of

GLIBC = r"(ld-linux[\w-]*|lib(c|m|mvec|dl|rt|pthread|util|resolv|anl|nss_\w+))\.so"
NVIDIA_LIBRARY = r"(?i){}\.".format(linux_pattern())


class _LoadedObject(ctypes.Structure):
    """The start of glibc's dl_phdr_info."""

    _fields_ = (("address", ctypes.c_void_p), ("path", ctypes.c_char_p))


_Visitor = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(_LoadedObject), ctypes.c_size_t, ctypes.c_void_p)


def libraries_in_use() -> List[str]:
    """Return the paths under which they were opened, less Python's modules and what the host must supply."""
    modules = _extension_modules()
    libraries = set()
    for path in _opened_paths():
        is_library = os.path.isfile(path) and os.path.realpath(path) not in modules
        if is_library and not _is_from_the_host(os.path.basename(path)):
            libraries.add(plain_path(path))
    return sorted(libraries)


def nvidia_libraries_in_use() -> List[str]:
    return [path for path in libraries_in_use() if re.match(NVIDIA_LIBRARY, os.path.basename(path))]


def plain_path(path: str) -> str:
    """Return the path without "..". Where a link makes that another file, its folder is resolved."""
    folder, name = os.path.split(os.path.abspath(path))
    real_folder = os.path.realpath(os.path.dirname(path))
    if os.path.realpath(folder) != real_folder:
        folder = real_folder
    return os.path.join(folder, name)


def _opened_paths() -> List[str]:
    paths: List[str] = []

    def visit(loaded: Any, *_: Any) -> int:
        paths.append(os.fsdecode(loaded.contents.path or b""))
        return 0

    ctypes.CDLL(None).dl_iterate_phdr(_Visitor(visit), None)
    return paths


def _extension_modules() -> Set[str]:
    """Return the real paths of the imported modules that are shared objects."""
    paths = set()
    for module in list(sys.modules.values()):
        if not isinstance(module, ModuleType):
            continue
        # Not getattr, which would make a lazy module import its subject.
        file = object.__getattribute__(module, "__dict__").get("__file__")
        if isinstance(file, str) and file.endswith(".so"):
            paths.add(os.path.realpath(file))
    return paths


def _is_from_the_host(file_name: str) -> bool:
    return bool(re.match(GLIBC, file_name)) or product_of(file_name) == DRIVER
