"""What this machine has. Nothing here changes it, or needs root."""

import os
import platform
import re
import shutil
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from builder.diagnose.links.machine import Machine
from builder.engine.capabilities import Capabilities
from builder.engine.connection import connect
from builder.gpus.cuda import CudaStart
from builder.gpus.nvml import DriverInfo
from builder.support.errors import BuilderError

PCI_VENDORS = {"0x10de": "NVIDIA", "0x1002": "AMD", "0x8086": "Intel"}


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
    system = "WSL" if (root / "dev/dxg").exists() or "microsoft" in platform.release().lower() else platform.system()
    loaded = re.search(r"\b\d{3}\.\d+(\.\d+)?", _text(root / "proc/driver/nvidia/version"))
    nvml, visible_devices = DriverInfo.of_host(), os.environ.get("CUDA_VISIBLE_DEVICES")
    return Machine(
        system=system,
        makers=_makers(system, root),
        kernel_driver=loaded[0] if loaded else None,
        has_nouveau=(root / "sys/module/nouveau").exists(),
        in_container=system != "Windows"
        and any((root / each).exists() for each in (".dockerenv", "run/.containerenv")),
        nvml=nvml,
        visible_devices=visible_devices,
        cuda=CudaStart.on_host() if nvml.visible(visible_devices) else None,
    )


def _makers(system: str, root: Path) -> tuple[str, ...] | None:
    if system == "Darwin":
        return ("Apple",)
    if system in ("Windows", "WSL"):
        command = ["powershell.exe", "-NoProfile", "-Command", "(Get-CimInstance Win32_VideoController).Name"]
        with suppress(OSError, subprocess.SubprocessError):
            names = subprocess.run(command, capture_output=True, timeout=20, check=True).stdout.decode(errors="replace")
            return tuple(maker for maker in PCI_VENDORS.values() if maker in names)
        return None
    devices = list(root.glob("sys/bus/pci/devices/*"))
    displays = [_text(device / "vendor") for device in devices if _text(device / "class").startswith("0x03")]
    found = [PCI_VENDORS[vendor] for vendor in displays if vendor in PCI_VENDORS]
    found += ["Mali"] * any(any(root.glob(each)) for each in ("dev/mali*", "sys/module/panfrost", "sys/module/panthor"))
    found += ["NVIDIA"] * (root / "etc/nv_tegra_release").exists()
    return tuple(dict.fromkeys(found)) if devices or found else None


def _engine() -> Capabilities | BuilderError:
    try:
        with connect() as engine:
            return engine.capabilities
    except BuilderError as error:
        return error


def _toolkit(root: Path) -> Toolkit:
    specifications = [path for folder in ("etc", "run", "var/run") for path in root.glob(f"{folder}/cdi/*")]
    return Toolkit(
        has_runtime_hook=bool(shutil.which("nvidia-container-runtime-hook")),
        has_cdi_hook=bool(shutil.which("nvidia-cdi-hook")),
        has_cdi_devices=any(
            path.suffix in (".yaml", ".json") and "nvidia.com/gpu" in _text(path) for path in specifications
        ),
    )


def _text(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return ""
