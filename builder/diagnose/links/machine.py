"""The facts about a machine that the links are judged by."""

from dataclasses import dataclass

from builder.gpus.cuda import CudaStart
from builder.gpus.nvml import DriverInfo


@dataclass(frozen=True)
class Machine:
    system: str
    """Linux, WSL, Windows or Darwin."""
    makers: tuple[str, ...] | None
    """Of its GPUs. None where they cannot be listed."""
    kernel_driver: str | None
    has_nouveau: bool
    in_container: bool
    nvml: DriverInfo
    visible_devices: str | None
    cuda: CudaStart | None
    """None where it has no GPU to start on."""
