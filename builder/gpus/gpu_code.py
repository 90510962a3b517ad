"""Which of a wheel's GPU code a GPU can use.

sm_80 is machine code, and runs on every 8.x. compute_80 is PTX, which the driver compiles for any GPU from 8.0 on.
With an `a`, as in sm_90a, code runs on that one GPU alone. With an `f`, even PTX stays within its major.
"""

from collections.abc import Iterable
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
    targets = list(needs.compute_capabilities)
    if FRAMEWORKS[framework].ptx_comes_with_machine_code:
        targets += [target.replace("compute", "sm") for target in targets]
    return usable_among(targets, gpu)


def usable_among(targets: Iterable[str], gpu: Capability) -> UsableCode:
    usable = [target for target in targets if _serves(target, gpu)]
    machine_code = [target for target in usable if target.startswith("sm")]
    ptx = [target for target in usable if target.startswith("compute")]
    return UsableCode(_latest(machine_code), _latest(ptx))


def _serves(target: str, gpu: Capability) -> bool:
    built_for = capability_of(target)
    if target.endswith("a"):
        return built_for == gpu
    stays_in_its_major = target.startswith("sm") or target.endswith("f")
    if stays_in_its_major and built_for[0] != gpu[0]:
        return False
    return built_for <= gpu


def _latest(codes: list[str]) -> str | None:
    return max(codes, key=capability_of, default=None)
