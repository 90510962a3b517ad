"""Judges the links that belong to the machine."""

import pynvml

from builder.diagnose.causes import Finding, Severity
from builder.diagnose.links.link import Link
from builder.diagnose.links.machine import Machine
from builder.diagnose.variables import names_no_gpu
from builder.gpus.drivers import lowest_driver
from builder.gpus.nvml import NO_DRIVER, DriverInfo
from builder.support.versions import release

# What current releases are built for. A driver that cannot run it still runs older ones.
CURRENT_CUDA = "12.0"
INSTEAD_OF_CUDA = {
    "AMD": "the ROCm builds of PyTorch, TensorFlow and JAX on Linux, or ONNX Runtime's DirectML on Windows",
    "Intel": "PyTorch's XPU build, or OpenVINO",
    "Apple": "PyTorch's mps device, tensorflow-metal, or ONNX Runtime's Core ML",
    "Mali": "LiteRT's GPU delegate, or Arm NN",
}


def hardware(machine: Machine) -> Link:
    """Judge whether the machine has a GPU that CUDA can use."""
    if machine.nvml.gpus or machine.nvml.lost:
        return _gpus_that_nvml_counts(machine.nvml)
    driver_runs = machine.kernel_driver or machine.nvml.error not in (None, *NO_DRIVER)
    if driver_runs or "NVIDIA" in (machine.makers or ()):
        return Link("hardware", "an NVIDIA GPU")
    if machine.makers is None:
        return Link("hardware", "its devices cannot be listed", checked=False)
    if not machine.makers:
        return Link("hardware", "no GPU", (Finding("no-gpu"),))
    makers = " and ".join(machine.makers)
    remedy = " ".join(f"For {maker}'s, use {INSTEAD_OF_CUDA[maker]}." for maker in machine.makers)
    finding = Finding("no-gpu", said=f"This machine's GPU is {makers}'s, which CUDA cannot use.", remedy=remedy)
    return Link("hardware", f"a GPU of {makers}'s", (finding,))


def _gpus_that_nvml_counts(nvml: DriverInfo) -> Link:
    severity: Severity = "warning" if nvml.gpus else "error"
    names = [gpu.name for gpu in nvml.gpus]
    findings = []
    for lost in nvml.lost:
        names.append(f"GPU {lost.index} (no answer)")
        findings.append(Finding("gpu-not-answering", severity, f"{lost}."))
    return Link("hardware", ", ".join(names), tuple(findings))


def driver(machine: Machine) -> Link:
    """Judge whether the driver runs, and is new enough for current releases."""
    nvml = machine.nvml
    if machine.system == "Darwin":
        return Link("driver", "NVIDIA has none for macOS", checked=False)
    if nvml.error == pynvml.NVML_ERROR_LIB_RM_VERSION_MISMATCH:
        loaded = f" {machine.kernel_driver}" if machine.kernel_driver else ""
        said = f"The driver was upgraded, but its old kernel module{loaded} is still loaded."
        return Link("driver", "needs a reboot", (Finding("driver-library-mismatch", said=said),))
    if nvml.error == pynvml.NVML_ERROR_UNKNOWN and machine.in_container:
        return Link("driver", f"NVML says: {nvml.message}", (Finding("gpu-access-lost", likely=True),))
    if not nvml.driver:
        said = f"NVML finds no working driver: {nvml.message}."
        return Link("driver", "none", (Finding("driver-missing", said=said, remedy=_how_to_get_one(machine)),))

    findings = []
    if nvml.why_no_gpu and not nvml.lost:
        findings.append(Finding("gpu-hidden", said=f"The driver runs, but {nvml.why_no_gpu}.", likely=True))
    floor = lowest_driver(CURRENT_CUDA)
    if floor and release(nvml.driver) < release(floor):
        said = f"Driver {nvml.driver} is too old for builds for CUDA {CURRENT_CUDA} and later, which need {floor}."
        findings.append(Finding("driver-too-old", "warning", said))
    detail = f"{nvml.driver}, for CUDA up to {nvml.cuda}" if nvml.cuda else nvml.driver
    return Link("driver", detail, tuple(findings))


def _how_to_get_one(machine: Machine) -> str:
    if machine.in_container:
        return "Start this container with `--gpus all`, on a host that has the driver."
    if machine.system in ("Windows", "WSL"):
        return "Install NVIDIA's driver in Windows. WSL uses that one, and must not get its own."
    if machine.nvml.error == pynvml.NVML_ERROR_DRIVER_NOT_LOADED:
        return (
            "It is installed but not loaded. Reboot. If that fails, `sudo modprobe nvidia` says why; often Secure Boot."
        )
    remedy = "Install NVIDIA's driver from your distribution (Ubuntu: `sudo ubuntu-drivers install`) and reboot."
    if machine.has_nouveau:
        remedy += " The nouveau driver that is loaded cannot run CUDA."
    return remedy


def visibility(machine: Machine) -> Link:
    """Judge whether CUDA_VISIBLE_DEVICES leaves a program any GPU."""
    name = "CUDA_VISIBLE_DEVICES"
    value = machine.visible_devices
    if value is None:
        return Link(name, "not set")
    shown = repr(value[:60])
    if _hides_every_gpu(value, machine.nvml):
        said = f"{name} is {shown}, which hides every GPU."
        remedy = f"Run `unset {name}`, or set it to a GPU's index, counted from 0."
        return Link(name, shown, (Finding("gpu-hidden", said=said, remedy=remedy),))
    visible = machine.nvml.visible(value)
    if visible and len(visible) < len(value.split(",")):
        said = f"{name} is {shown}, which names a GPU that is not here. CUDA ignores it and all after it."
        return Link(name, shown, (Finding("gpu-hidden", "warning", said),))
    return Link(name, shown)


def _hides_every_gpu(visible_devices: str, nvml: DriverInfo) -> bool:
    if nvml.gpus:
        return not nvml.visible(visible_devices)
    return names_no_gpu(visible_devices)
