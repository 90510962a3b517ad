"""What NVML says of a machine's driver and GPUs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pynvml

from builder.gpus.selection import Selection
from builder.probes.nvml import survey

NO_DRIVER = (pynvml.NVML_ERROR_LIBRARY_NOT_FOUND, pynvml.NVML_ERROR_DRIVER_NOT_LOADED)


@dataclass(frozen=True)
class Gpu:
    index: int
    name: str
    uuid: str
    capability: str

    def is_named(self, device: str) -> bool:
        """By its index or the start of its UUID, as CUDA and Docker name them."""
        if device.startswith("GPU-"):
            return self.uuid.startswith(device)
        # 0:1 is a MIG instance of card 0.
        return device.partition(":")[0] == str(self.index)


@dataclass(frozen=True)
class LostGpu:
    """One that NVML counts, and that does not answer."""

    index: int
    message: str

    def __str__(self) -> str:
        return f"GPU {self.index} does not answer: {self.message}"


@dataclass(frozen=True)
class DriverInfo:
    driver: str | None
    cuda: str | None
    """The latest CUDA that the driver knows."""
    gpus: tuple[Gpu, ...]
    error: int | None
    message: str | None
    lost: tuple[LostGpu, ...] = ()

    @classmethod
    def read(cls, answer: Mapping[str, Any]) -> "DriverInfo":
        gpus, lost = tuple(Gpu(**each) for each in answer["gpus"]), tuple(LostGpu(**each) for each in answer["lost"])
        return cls(**{**answer, "gpus": gpus, "lost": lost})

    @classmethod
    def of_host(cls) -> "DriverInfo":
        return cls.read(survey())

    @property
    def why_no_gpu(self) -> str | None:
        if self.gpus:
            return None
        if self.lost:
            return str(self.lost[0])
        if self.error is None:
            return "the NVIDIA driver finds no GPU"
        return "this host has no NVIDIA driver" if self.error in NO_DRIVER else f"NVML says: {self.message}"

    def selected(self, selection: Selection) -> tuple[Gpu, ...]:
        """Return those that an engine hands over, and that answer. It takes a count for the lowest indexes."""
        if any(device.startswith("MIG-") for device in selection.devices):
            return self.gpus
        if not (devices := selection.named):
            return self.gpus
        return tuple(dict.fromkeys(gpu for device in devices for gpu in self.gpus if gpu.is_named(device)))

    def lost_among(self, selection: Selection) -> list[LostGpu]:
        return [gpu for gpu in self.lost if not selection.named or str(gpu.index) in selection.named]

    def visible(self, variable: str | None) -> tuple[Gpu, ...]:
        """Those that this value of CUDA_VISIBLE_DEVICES leaves. CUDA stops at the first entry that names none."""
        if variable is None or variable.strip().startswith("MIG-"):
            return self.gpus
        found: list[Gpu] = []
        for device in variable.split(","):
            if not (named := [gpu for gpu in self.gpus if gpu.is_named(device.strip())]):
                break
            found += named[:1]
        return tuple(found)


def why_no_gpu() -> str | None:
    """None if this host has a GPU with a working driver."""
    return DriverInfo.of_host().why_no_gpu
