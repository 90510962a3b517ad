"""What this machine has. Nothing here changes it, or needs root."""

import os
import platform
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from builder.diagnose.links.machine import Machine
from builder.engine.capabilities import Capabilities
from builder.engine.connection import connect
from builder.gpus.cuda import CudaStart
from builder.gpus.nvml import DriverInfo
from builder.support import process
from builder.support.errors import BuilderError

PCI_VENDORS = {"0x10de": "NVIDIA", "0x1002": "AMD", "0x8086": "Intel"}
PCI_CLASS_OF_DISPLAYS = "0x03"
SIGNS_OF_MALI = ("dev/mali*", "sys/module/panfrost", "sys/module/panthor")
SIGNS_OF_A_CONTAINER = (".dockerenv", "run/.containerenv")
CDI_FOLDERS = ("etc/cdi", "run/cdi", "var/run/cdi")
DRIVER_VERSION = r"\b\d{3}\.\d+(\.\d+)?"
LIST_WINDOWS_GPUS = ("powershell.exe", "-NoProfile", "-Command", "(Get-CimInstance Win32_VideoController).Name")
POWERSHELL_TIMEOUT = 20


@dataclass(frozen=True)
class Toolkit:
    """The parts of the NVIDIA Container Toolkit that this host has."""

    has_runtime_hook: bool = False
    has_cdi_hook: bool = False
    has_cdi_devices: bool = False


@dataclass(frozen=True)
class ContainerHost:
    engine: Capabilities | BuilderError
    """The error says why there is none."""
    toolkit: Toolkit


def container_host(root: Path = Path("/")) -> ContainerHost:
    return ContainerHost(_engine(), _toolkit(root))


def this_machine(root: Path = Path("/")) -> Machine:
    system = _system(root)
    nvml = DriverInfo.of_host()
    visible_devices = os.environ.get("CUDA_VISIBLE_DEVICES")
    return Machine(
        system=system,
        makers=_makers(system, root),
        kernel_driver=_kernel_driver(root),
        has_nouveau=(root / "sys/module/nouveau").exists(),
        in_container=system != "Windows" and _has_any(root, SIGNS_OF_A_CONTAINER),
        nvml=nvml,
        visible_devices=visible_devices,
        cuda=CudaStart.on_host() if nvml.visible(visible_devices) else None,
    )


def _system(root: Path) -> str:
    if (root / "dev/dxg").exists() or "microsoft" in platform.release().lower():
        return "WSL"
    return platform.system()


def _kernel_driver(root: Path) -> str | None:
    """Return the version of the driver's kernel module, if it is loaded."""
    version = re.search(DRIVER_VERSION, _text(root / "proc/driver/nvidia/version"))
    return version[0] if version else None


def _makers(system: str, root: Path) -> tuple[str, ...] | None:
    """Return the makers of the machine's GPUs, or None if its devices cannot be listed."""
    if system == "Darwin":
        return ("Apple",)
    if system in ("Windows", "WSL"):
        return _makers_on_windows()
    return _makers_on_linux(root)


def _makers_on_windows() -> tuple[str, ...] | None:
    try:
        output = process.run(LIST_WINDOWS_GPUS, timeout=POWERSHELL_TIMEOUT)
    except (OSError, subprocess.TimeoutExpired):
        return None
    if output.status != 0:
        return None
    names = output.stdout.decode(errors="replace")
    return tuple(maker for maker in PCI_VENDORS.values() if maker in names)


def _makers_on_linux(root: Path) -> tuple[str, ...] | None:
    devices = list(root.glob("sys/bus/pci/devices/*"))
    makers = []
    for device in devices:
        vendor = _text(device / "vendor")
        if vendor in PCI_VENDORS and _text(device / "class").startswith(PCI_CLASS_OF_DISPLAYS):
            makers.append(PCI_VENDORS[vendor])
    # These two are not on the PCI bus.
    if _has_any(root, SIGNS_OF_MALI):
        makers.append("Mali")
    if (root / "etc/nv_tegra_release").exists():
        makers.append("NVIDIA")
    if not devices and not makers:
        return None
    return tuple(dict.fromkeys(makers))


def _engine() -> Capabilities | BuilderError:
    try:
        with connect() as engine:
            return engine.capabilities
    except BuilderError as error:
        return error


def _toolkit(root: Path) -> Toolkit:
    return Toolkit(
        has_runtime_hook=bool(shutil.which("nvidia-container-runtime-hook")),
        has_cdi_hook=bool(shutil.which("nvidia-cdi-hook")),
        has_cdi_devices=_has_cdi_devices(root),
    )


def _has_cdi_devices(root: Path) -> bool:
    for folder in CDI_FOLDERS:
        for path in root.glob(f"{folder}/*"):
            if path.suffix in (".yaml", ".json") and "nvidia.com/gpu" in _text(path):
                return True
    return False


def _has_any(root: Path, patterns: tuple[str, ...]) -> bool:
    return any(list(root.glob(pattern)) for pattern in patterns)


def _text(path: Path) -> str:
    """Return a file's text, or nothing if it cannot be read."""
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return ""
