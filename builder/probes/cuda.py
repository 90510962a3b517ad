"""Starts CUDA and lists the devices that a program would get. NVML can answer where this fails."""

import ctypes
import os
from typing import Any, Dict

COMPUTE_CAPABILITY_MAJOR, COMPUTE_CAPABILITY_MINOR = 75, 76


class _Refused(Exception):
    def __init__(self, function: str, status: int) -> None:
        super().__init__("{} fails with error {}".format(function, status))
        self.status = status


def start() -> Dict[str, Any]:
    """Return CUDA's devices, or why it does not start.

    `error` is CUDA's own number. It is None where the driver's library does not even load.
    """
    try:
        driver = ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
        _call(driver, "cuInit", 0)
        count = ctypes.c_int()
        _call(driver, "cuDeviceGetCount", ctypes.byref(count))
        return {"devices": [_describe(driver, index) for index in range(count.value)], "error": None, "message": None}
    except _Refused as refusal:
        return {"devices": [], "error": refusal.status, "message": str(refusal)}
    except (OSError, AttributeError) as error:
        return {"devices": [], "error": None, "message": str(error)}


def _describe(driver: ctypes.CDLL, index: int) -> Dict[str, str]:
    device, major, minor = ctypes.c_int(), ctypes.c_int(), ctypes.c_int()
    name = ctypes.create_string_buffer(256)
    _call(driver, "cuDeviceGet", ctypes.byref(device), index)
    _call(driver, "cuDeviceGetName", name, len(name), device)
    _call(driver, "cuDeviceGetAttribute", ctypes.byref(major), COMPUTE_CAPABILITY_MAJOR, device)
    _call(driver, "cuDeviceGetAttribute", ctypes.byref(minor), COMPUTE_CAPABILITY_MINOR, device)
    return {"name": name.value.decode(errors="replace"), "capability": "{}.{}".format(major.value, minor.value)}


def _call(driver: ctypes.CDLL, function: str, *arguments: Any) -> None:
    status = getattr(driver, function)(*arguments)
    if status:
        raise _Refused(function, status)
