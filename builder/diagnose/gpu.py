"""What NVML says of this host's GPUs."""

import pynvml


def why_no_gpu() -> str | None:
    """None if this host has a GPU with a working driver."""
    try:
        pynvml.nvmlInit()
        try:
            return None if pynvml.nvmlDeviceGetCount() else "the NVIDIA driver finds no GPU"
        finally:
            pynvml.nvmlShutdown()
    except pynvml.NVMLError as error:
        absent = (pynvml.NVML_ERROR_LIBRARY_NOT_FOUND, pynvml.NVML_ERROR_DRIVER_NOT_LOADED)
        return "this host has no NVIDIA driver" if error.value in absent else f"NVML says: {error}"
