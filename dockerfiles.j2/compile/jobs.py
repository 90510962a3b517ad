"""How many compilers may run at once."""

import os
from pathlib import Path

# One nvcc on a file with PyTorch's headers takes up to about this much.
GIGABYTES_PER_JOB = 4
# Of cgroups 2 and 1. Without a limit, they hold "max" or a huge number.
LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def jobs(memory: int, cores: int, gigabytes_per_job: float, builds: int) -> int:
    """Return the share of one build, where the engine may run so many `builds` side by side."""
    return max(1, min(cores, int(memory / builds / (gigabytes_per_job * 2**30))))


def memory_here() -> int:
    limits = [Path(path).read_text().strip() for path in LIMITS if os.path.isfile(path)]
    installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return min([installed, *(int(limit) for limit in limits if limit.isdigit())])
