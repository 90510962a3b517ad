"""A simulated driver that reports one device and can run nothing.

Once loaded, it answers to the driver's soname in this process alone, and so hides any real GPU.
"""

import contextlib
import ctypes
import re
import struct
from typing import Any, Callable, Dict, Iterable, List

from .elf import DT_SONAME, Damaged, imported_symbols, needed
from .shim import load_shim

NAME = "Simulated GPU"
DRIVER_VERSION = 13090
MEMORY = 16 << 30
CAPABILITY_MAJOR, CAPABILITY_MINOR = 8, 0
# By CUdevice_attribute.
ATTRIBUTES = {
    13: 1410000,  # clock rate
    36: 1215000,  # memory's clock rate
    16: 108,  # processor count
    37: 5120,  # bus width
    75: CAPABILITY_MAJOR,
    76: CAPABILITY_MINOR,
}
OTHER_ATTRIBUTE = 1024
NOT_SUPPORTED = 801
SETTING_UP = (
    "cudaSetDevice", "cudaDeviceSynchronize", "cudaMemGetInfo", "cudaStreamCreateWithFlags",
    "cublasCreate_v2", "cublasSetStream_v2", "cublasLtCreate", "cudnnCreate", "cudnnSetStream",
)  # fmt: skip

_Function = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_int)
_CapabilityFunction = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_int), ctypes.POINTER(ctypes.c_int))
_kept_alive: List[Any] = []


def _writes(answer: Callable[[int], Any]) -> Any:
    """Return a C function that writes to its first argument what `answer` makes of its second."""

    def function(pointer: int, argument: int, _: int) -> int:
        value = answer(argument)
        ctypes.memmove(pointer, ctypes.byref(value), ctypes.sizeof(value))
        return 0

    return _Function(function)


def _text(value: str) -> Any:
    return _writes(lambda size: ctypes.create_string_buffer(value.encode()[: size - 1]))


def install_if_linked(paths: Iterable[str]) -> None:
    """Install the simulated driver if one of these libraries is linked against the one that only the host has."""
    names: List[str] = []
    for path in paths:
        # A damaged one fails its own check.
        with contextlib.suppress(OSError, Damaged):
            if "libcuda.so.1" in needed(path):
                names += imported_symbols(path)
    if names:
        install(name for name in names if re.match(r"cu[A-Z]", name))


def install(failing: Iterable[str] = ()) -> None:
    """Load the simulated driver. `failing` names further functions, which exist but do nothing."""
    succeeds = _Function(lambda *_: 0)
    memory = _writes(lambda _: ctypes.c_size_t(MEMORY))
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
            "cuDeviceComputeCapability": _CapabilityFunction(_capability),
        },
        "libnvidia-ml.so.1": {"nvmlInit": succeeds, "nvmlInit_v2": succeeds},
    }
    fails = _Function(lambda *_: NOT_SUPPORTED)
    for name in failing:
        libraries["libcuda.so.1"].setdefault(name, fails)
    for soname, functions in libraries.items():
        _kept_alive.extend([functions, load_shim(functions, {DT_SONAME: soname})])


def answer_for_the_runtime() -> None:
    """Take over the runtime's calls that find and set up a device, as it accepts only a real driver."""
    succeeds = _Function(lambda *_: 0)
    # The start of cudaDeviceProp: name, memory, warp size, threads per block, compute capability.
    start = struct.pack("<288sQ12xi8xi36xii", NAME.encode(), MEMORY, 32, 1024, CAPABILITY_MAJOR, CAPABILITY_MINOR)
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
    major[0], minor[0] = CAPABILITY_MAJOR, CAPABILITY_MINOR
    return 0
