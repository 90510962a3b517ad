"""Judges whether CUDA starts. It can fail while NVML, and so nvidia-smi, works."""

from builder.diagnose.causes import Finding
from builder.diagnose.links.link import Link
from builder.gpus.cuda import CudaStart

IN_IMAGE = "CUDA in the image"
# messages/*.yaml finds the same errors in logs, and a test holds the two together.
CAUSE_OF_ERROR = {
    34: "driver-missing",  # CUDA's stub was loaded in the driver's place
    35: "driver-too-old",
    100: "gpu-hidden",
    101: "gpu-hidden",
    500: "container-toolkit-too-old",
    802: "fabric-manager-missing",
    803: "driver-library-mismatch",
    804: "driver-library-mismatch",
    999: "driver-stuck",
}


def on_host(started: CudaStart | None) -> Link:
    """Judge how CUDA started on this machine, if it was started."""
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
    """Judge how CUDA started in a container that was given the GPUs."""
    return _judged(IN_IMAGE, started, "The image was given the GPUs, but CUDA does not start in it")


def _judged(name: str, started: CudaStart, summary: str) -> Link:
    if started.devices:
        devices = ", ".join(device.name for device in started.devices)
        return Link(name, f"starts on {devices}")
    reason = started.message or "it counts no device"
    is_unknown_error = started.error is not None and started.error not in CAUSE_OF_ERROR
    finding = Finding(_cause_of(started), said=f"{summary}: {reason}.", likely=started.has_crashed or is_unknown_error)
    return Link(name, reason, (finding,))


def _cause_of(failed: CudaStart) -> str:
    if failed.error:
        return CAUSE_OF_ERROR.get(failed.error, "driver-stuck")
    if failed.has_crashed:
        return "driver-stuck"
    # A message without a number is the loader's.
    return "driver-missing" if failed.message else "gpu-hidden"
