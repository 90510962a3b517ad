"""Opens a library as its real caller would.

ctypes alone can succeed through the interpreter's own RPATH where the framework's load fails.
"""

import ctypes
import os
import re
from typing import Any, Dict

from .elf import DT_RPATH, DT_RUNPATH, Damaged, dynamic_strings
from .process import plain_path
from .shim import load_shim

RTLD_DI_LINKMAP = 2

_process = ctypes.CDLL(None)
_process.dlerror.restype = ctypes.c_char_p
_process.dlsym.restype = ctypes.c_void_p


class Library:
    def __init__(self, name: str, caller: str) -> None:
        dlopen = load_shim({"open_library": _process.dlopen}, _search_paths(caller)).open_library
        dlopen.restype = ctypes.c_void_p
        self._handle = ctypes.c_void_p(dlopen(name.encode(), os.RTLD_NOW))
        if not self._handle:
            raise OSError(_process.dlerror().decode(errors="replace"))

    @property
    def path(self) -> str:
        # A link_map begins with the library's address and its name.
        link_map = ctypes.POINTER(ctypes.c_char_p * 2)()
        _process.dlinfo(self._handle, RTLD_DI_LINKMAP, ctypes.byref(link_map))
        return plain_path(os.fsdecode(link_map.contents[1] or b""))

    def function(self, symbol: str) -> Any:
        address = _process.dlsym(self._handle, symbol.encode())
        if not address:
            raise OSError("{} has no {}, so it is some other library".format(self.path, symbol))
        return ctypes.CFUNCTYPE(ctypes.c_int)(address)


def _search_paths(caller: str) -> Dict[int, str]:
    """Return a binary's RPATH and RUNPATH by tag, with $ORIGIN written out."""
    # conda links a package's libraries to the environment's lib folder, and they are loaded from there.
    origin = os.path.dirname(os.path.realpath(caller) if _links_elsewhere(caller) else caller)
    try:
        strings = dynamic_strings(caller)
    except Damaged as damage:
        raise OSError("{}, which opens it, {}".format(caller, damage)) from None
    paths = {}
    for tag, path in strings.items():
        if tag in (DT_RPATH, DT_RUNPATH):
            paths[tag] = re.sub(r"\$ORIGIN|\$\{ORIGIN\}", lambda _: origin, path)
    return paths


def _links_elsewhere(path: str) -> bool:
    return os.path.islink(path) and os.readlink(path).startswith("../")
