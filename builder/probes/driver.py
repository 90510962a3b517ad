"""A stand-in driver that reports one device and can run nothing.

Once loaded, it answers to the driver's soname in this process alone, and so hides any real GPU.
"""

import ctypes
import re
from typing import Any, Callable, Dict, List, Optional

from .elf import DT_SONAME, symbol_names
from .shim import load_shim

NAME = "Stand-in GPU"
DRIVER_VERSION = 13090
# By CUdevice_attribute: clock rates, processor count, bus width, then compute capability 8.0.
ATTRIBUTES = {13: 1410000, 36: 1215000, 16: 108, 37: 5120, 75: 8, 76: 0}
OTHER_ATTRIBUTE = 1024
NOT_SUPPORTED = 801

_Function = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_int)
_kept_alive: List[Any] = []


def _writes(answer: Callable[[int], Any]) -> Any:
    """A function that writes to its first argument what `answer` makes of its second."""

    def function(pointer: int, argument: int, _: int) -> int:
        value = answer(argument)
        ctypes.memmove(pointer, ctypes.byref(value), ctypes.sizeof(value))
        return 0

    return _Function(function)


def _text(value: str) -> Any:
    return _writes(lambda size: ctypes.create_string_buffer(value.encode()[: size - 1]))


def install(for_library: Optional[str] = None) -> None:
    """With a library that is linked against the driver, also defines what that imports, as functions that fail."""
    succeeds = _Function(lambda *_: 0)
    memory = _writes(lambda _: ctypes.c_size_t(16 << 30))
    libraries: Dict[str, Dict[str, Any]] = {
        "libcuda.so.1": {
            "cuInit": succeeds,
            "cuDriverGetVersion": _writes(lambda _: ctypes.c_int(DRIVER_VERSION)),
            "cuDeviceGetCount": _writes(lambda _: ctypes.c_int(1)),
            "cuDeviceGet": _writes(lambda _: ctypes.c_int(0)),
            "cuDeviceGetName": _text(NAME),
            "cuDeviceGetPCIBusId": _text("0000:00:04.0"),
            "cuDeviceTotalMem": memory,
            "cuDeviceTotalMem_v2": memory,
            "cuDeviceGetAttribute": _writes(lambda key: ctypes.c_int(ATTRIBUTES.get(key, OTHER_ATTRIBUTE))),
            "cuDeviceComputeCapability": ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.POINTER(ctypes.c_int)] * 2)(
                _capability
            ),
        },
        "libnvidia-ml.so.1": {"nvmlInit": succeeds, "nvmlInit_v2": succeeds},
    }
    fails = _Function(lambda *_: NOT_SUPPORTED)
    for name in symbol_names(for_library) if for_library else []:
        if re.match(r"cu[A-Z]", name):
            libraries["libcuda.so.1"].setdefault(name, fails)
    for soname, functions in libraries.items():
        _kept_alive.extend([functions, load_shim(functions, {DT_SONAME: soname})])


def _capability(major: Any, minor: Any) -> int:
    major[0], minor[0] = ATTRIBUTES[75], ATTRIBUTES[76]
    return 0
