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
        """Tell whether `device` is its index or the start of its UUID, by which CUDA and Docker name GPUs."""
        if device.startswith("GPU-"):
            return self.uuid.startswith(device)
        # 0:1 is a MIG instance of card 0.
        card, _, _ = device.partition(":")
        return card == str(self.index)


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
        """Return what the answer of the probe `nvml.survey` says."""
        return cls(
            driver=answer["driver"],
            cuda=answer["cuda"],
            gpus=tuple(Gpu(**gpu) for gpu in answer["gpus"]),
            error=answer["error"],
            message=answer["message"],
            lost=tuple(LostGpu(**gpu) for gpu in answer["lost"]),
        )

    @classmethod
    def of_host(cls) -> "DriverInfo":
        """Ask this host's NVML."""
        return cls.read(survey())

    @property
    def why_no_gpu(self) -> str | None:
        """The reason that no GPU can be used, or None if one can."""
        if self.gpus:
            return None
        if self.lost:
            return str(self.lost[0])
        if self.error is None:
            return "the NVIDIA driver finds no GPU"
        if self.error in NO_DRIVER:
            return "this host has no NVIDIA driver"
        return f"NVML says: {self.message}"

    def selected(self, selection: Selection) -> tuple[Gpu, ...]:
        """Return those that an engine hands over, and that answer. It takes a count for the lowest indexes."""
        if not selection.named:
            return self.gpus
        # A MIG instance's UUID does not tell which card it is of.
        if any(device.startswith("MIG-") for device in selection.devices):
            return self.gpus
        found: list[Gpu] = []
        for device in selection.named:
            found += [gpu for gpu in self._named(device) if gpu not in found]
        return tuple(found)

    def lost_among(self, selection: Selection) -> list[LostGpu]:
        """Return the selected GPUs that do not answer."""
        if not selection.named:
            return list(self.lost)
        return [gpu for gpu in self.lost if str(gpu.index) in selection.named]

    def visible(self, variable: str | None) -> tuple[Gpu, ...]:
        """Return the GPUs that this value of CUDA_VISIBLE_DEVICES leaves."""
        if variable is None or variable.strip().startswith("MIG-"):
            return self.gpus
        found: list[Gpu] = []
        for device in variable.split(","):
            named = self._named(device.strip())
            if not named:
                # CUDA stops at the first entry that names none.
                break
            found.append(named[0])
        return tuple(found)

    def _named(self, device: str) -> list[Gpu]:
        return [gpu for gpu in self.gpus if gpu.is_named(device)]


def why_no_gpu() -> str | None:
    """Return why this host has no GPU with a working driver, or None if it has one."""
    return DriverInfo.of_host().why_no_gpu
