"""Judges whether CUDA starts. It can fail while NVML, and so nvidia-smi, works."""

from builder.diagnose.causes import Finding
from builder.diagnose.links.link import Link
from builder.gpus.cuda import CudaStart

IN_IMAGE = "CUDA in the image"
CAUSE_OF_ERROR = {
    34: "driver-missing",  # CUDA's stub was loaded in the driver's place
    35: "driver-too-old",
    100: "gpu-hidden",
    101: "gpu-hidden",
    802: "fabric-manager-missing",
    803: "driver-library-mismatch",
    804: "driver-library-mismatch",
    999: "driver-stuck",
}


def on_host(started: CudaStart | None) -> Link:
    name = "CUDA"
    if not started:
        return Link(name, "not started, as no GPU answers or none is visible", checked=False)
    if started.devices or started.error or started.has_crashed:
        return _judged(name, started, "NVML answers, but CUDA does not start")
    # Only a warning, as a program may bring a library path that builder's process lacks.
    said = f"NVML answers, but the driver's CUDA library cannot be used: {started.message}."
    remedy = "Install the driver's libcuda.so.1. A container gets it with `compute` in NVIDIA_DRIVER_CAPABILITIES."
    return Link(name, "its library does not load", (Finding("driver-missing", "warning", said, remedy),))


def in_image(started: CudaStart) -> Link:
    return _judged(IN_IMAGE, started, "The image was given the GPUs, but CUDA does not start in it")


def _judged(name: str, started: CudaStart, summary: str) -> Link:
    if started.devices:
        return Link(name, f"starts on {', '.join(device.name for device in started.devices)}")
    reason = started.message or "it counts no device"
    if started.error in CAUSE_OF_ERROR:
        cause = CAUSE_OF_ERROR[started.error]
    elif started.error or started.has_crashed:
        cause = "driver-stuck"
    else:
        cause = "driver-missing" if started.message else "gpu-hidden"
    is_a_guess = started.has_crashed or started.error not in (None, *CAUSE_OF_ERROR)
    return Link(name, reason, (Finding(cause, said=f"{summary}: {reason}.", likely=is_a_guess),))
