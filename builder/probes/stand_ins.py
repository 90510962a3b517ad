"""Supplies what a package lacks only here: the host's driver, and the wheels that it would find by itself."""

import contextlib
import ctypes
import glob
import os
import re
import sys
from typing import Any, List

from .driver import NOT_SUPPORTED
from .elf import DT_SONAME, Damaged, imported_symbols
from .nvidia_libraries import DRIVER, product_of
from .shim import load_shim

LACKS_LIBRARY = re.compile(r"(lib[^\s/:]{1,200}): cannot open shared object")
LACKS_SYMBOL = re.compile(r"(/.+): undefined symbol: (\w+)")
DRIVER_SYMBOL = re.compile(r"cu[A-Z]|nvml[A-Z]|cuvid[A-Z]|NvEnc|NvOF")

_refuses = ctypes.CFUNCTYPE(ctypes.c_int)(lambda: NOT_SUPPORTED)


class StandIns:
    def __init__(self, finds_wheels: bool) -> None:
        self.simulates_driver = False
        self._finds_wheels = finds_wheels
        self._tried: List[str] = []
        self._kept_alive: List[Any] = []

    def mend(self, error: str) -> bool:
        """Supply what the loader's error asks for, if that is no fault of the package. Return whether to try again."""
        if error in self._tried:
            return False
        self._tried.append(error)
        library = LACKS_LIBRARY.match(error)
        if library and product_of(library.group(1)) == DRIVER:
            self._kept_alive.append(load_shim({}, {DT_SONAME: library.group(1)}))
            self.simulates_driver = True
            return True
        if library and self._finds_wheels:
            return _load_from_a_wheel(library.group(1))
        # A real driver that lacks a function is too old, and that is a fault.
        symbol = LACKS_SYMBOL.match(error)
        if symbol and self.simulates_driver and DRIVER_SYMBOL.match(symbol.group(2)):
            self._simulate_functions(*symbol.groups())
            return True
        return False

    def _simulate_functions(self, importer: str, lacking: str) -> None:
        names = [lacking]
        with contextlib.suppress(OSError, Damaged):
            names += filter(DRIVER_SYMBOL.match, imported_symbols(importer))
        self._kept_alive.append(load_shim(dict.fromkeys(names, _refuses), {}, ctypes.RTLD_GLOBAL))


def _load_from_a_wheel(name: str) -> bool:
    """Open a library where NVIDIA's cuda-pathfinder looks besides the loader's path."""
    patterns = [os.path.join(glob.escape(root), wheel, "lib") for root in sys.path for wheel in ("nvidia/*", "*")]
    for variable in ("CUDA_HOME", "CUDA_PATH"):
        if os.environ.get(variable):
            patterns.append(os.path.join(glob.escape(os.environ[variable]), "lib*"))
    for pattern in patterns:
        for path in glob.glob(os.path.join(pattern, name)):
            with contextlib.suppress(OSError):
                ctypes.CDLL(path)
                return True
    return False
