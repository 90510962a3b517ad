"""Which of a wheel's GPU code a GPU can use.

sm_80 is machine code, and runs on every 8.x. compute_80 is PTX, which the driver compiles for any GPU from 8.0 on.
With an `a`, as in sm_90a, code runs on that one GPU alone.
"""

from dataclasses import dataclass

from builder.gpus.cards import Capability, capability_of
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.needs import Needs


@dataclass(frozen=True)
class UsableCode:
    """The latest of each kind, or None where the GPU can use none."""

    machine_code: str | None
    ptx: str | None


def usable_code(framework: str, needs: Needs, gpu: Capability) -> UsableCode:
    """Return the code in a framework's wheel that this GPU would use."""
    ptx_comes_with_machine_code = FRAMEWORKS[framework].ptx_comes_with_machine_code
    machine_code = []
    ptx = []
    for code in needs.compute_capabilities:
        built_for = capability_of(code)
        is_for_one_gpu = code.endswith("a")
        if built_for > gpu or (is_for_one_gpu and built_for != gpu):
            continue
        if code.startswith("compute"):
            ptx.append(code)
        is_machine_code = code.startswith("sm") or ptx_comes_with_machine_code
        if is_machine_code and _have_same_major(built_for, gpu):
            machine_code.append(code.replace("compute", "sm"))
    return UsableCode(_latest(machine_code), _latest(ptx))


def _have_same_major(one: Capability, other: Capability) -> bool:
    return one[0] == other[0]


def _latest(codes: list[str]) -> str | None:
    return max(codes, key=capability_of, default=None)
