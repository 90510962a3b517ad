"""What starting CUDA shows, on this host or in a container."""

import json
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from builder.probes.__main__ import MARK
from builder.support import process
from builder.support.locations import PROBES

# Without persistence mode, a server with many GPUs takes most of a minute to start them.
PATIENCE_SECONDS = 90


@dataclass(frozen=True)
class Device:
    name: str
    capability: str


@dataclass(frozen=True)
class CudaStart:
    devices: tuple[Device, ...] = ()
    """In CUDA's order, which need not be NVML's. A MIG instance counts as one."""
    error: int | None = None
    """CUDA's own number for its refusal."""
    message: str | None = None
    has_crashed: bool = False
    """Also where it hung."""

    @classmethod
    def read(cls, answer: Mapping[str, Any]) -> "CudaStart":
        """Return what the answer of the probe `cuda.start` says."""
        devices = tuple(Device(**device) for device in answer["devices"])
        return cls(devices, answer["error"], answer["message"])

    @classmethod
    def on_host(cls) -> "CudaStart":
        """Start CUDA in a child process, since a broken driver can hang or abort the one that calls it."""
        command = [sys.executable, "-m", "builder.probes", "cuda", "start", "{}"]
        try:
            # Not in the user's folder, whose files Python would import.
            child = process.run(command, folder=PROBES.parents[1], timeout=PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            return cls(message=f"starting it took more than {PATIENCE_SECONDS} s", has_crashed=True)
        printed = child.stdout.decode(errors="replace")
        if MARK not in printed:
            return cls(message=f"starting it ended the process with status {child.status}", has_crashed=True)
        _, _, answer = printed.rpartition(MARK)
        return cls.read(json.loads(answer))
