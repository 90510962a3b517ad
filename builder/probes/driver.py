"""A stand-in driver that reports one device and can run nothing.

Once loaded, it answers to the driver's soname in this process alone, and so hides any real GPU.
"""

import contextlib
import ctypes
import re
import struct
from typing import Any, Callable, Dict, Iterable, List

from .elf import DT_SONAME, needed, symbol_names
from .shim import load_shim

NAME = "Stand-in GPU"
DRIVER_VERSION = 13090
# By CUdevice_attribute: clock rates, processor count, bus width, then compute capability 8.0.
ATTRIBUTES = {13: 1410000, 36: 1215000, 16: 108, 37: 5120, 75: 8, 76: 0}
OTHER_ATTRIBUTE = 1024
NOT_SUPPORTED = 801
SETTING_UP = (
    "cudaSetDevice", "cudaDeviceSynchronize", "cudaMemGetInfo", "cudaStreamCreateWithFlags",
    "cublasCreate_v2", "cublasSetStream_v2", "cublasLtCreate", "cudnnCreate", "cudnnSetStream",
)  # fmt: skip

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


def install_if_linked(paths: Iterable[str]) -> None:
    """Some libraries are linked against the driver, which only the host has."""
    names: List[str] = []
    for path in paths:
        # A damaged one fails its own check.
        with contextlib.suppress(OSError, ValueError, KeyError, StopIteration, struct.error):
            names += symbol_names(path) if "libcuda.so.1" in needed(path) else []
    if names:
        install(name for name in names if re.match(r"cu[A-Z]", name))


def install(failing: Iterable[str] = ()) -> None:
    """`failing` names further functions, which exist but do nothing."""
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
    for name in failing:
        libraries["libcuda.so.1"].setdefault(name, fails)
    for soname, functions in libraries.items():
        _kept_alive.extend([functions, load_shim(functions, {DT_SONAME: soname})])


def answer_for_the_runtime() -> None:
    """CUDA's runtime accepts only a real driver, so this takes over the calls that find and set up a device."""
    succeeds = _Function(lambda *_: 0)
    # The start of cudaDeviceProp: name, memory, warp size, threads per block, compute capability.
    start = struct.pack("<288sQ12xi8xi36xii", NAME.encode(), 16 << 30, 32, 1024, ATTRIBUTES[75], ATTRIBUTES[76])
    properties = _writes(lambda _: ctypes.create_string_buffer(start, len(start)))
    functions = {
        "cudaGetDeviceCount": _writes(lambda _: ctypes.c_int(1)),
        "cudaGetDevice": _writes(lambda _: ctypes.c_int(0)),
        "cudaDeviceGetAttribute": _writes(lambda key: ctypes.c_int(ATTRIBUTES.get(key, OTHER_ATTRIBUTE))),
        "cudaGetDeviceProperties": properties,
        "cudaGetDeviceProperties_v2": properties,
    }
    functions.update(dict.fromkeys(SETTING_UP, succeeds))
    _kept_alive.extend([functions, load_shim(functions, {}, ctypes.RTLD_GLOBAL)])


def _capability(major: Any, minor: Any) -> int:
    major[0], minor[0] = ATTRIBUTES[75], ATTRIBUTES[76]
    return 0
