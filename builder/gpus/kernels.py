"""Whether a GPU can run the kernels in a package's fat binaries."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from builder.gpus.cards import Capability, capability_of
from builder.gpus.gpu_code import usable_among
from builder.needs.binaries import Kernels
from builder.probes.gpu_code import UNREAD

Form = Literal["none", "unread", "ptx", "machine code"]
WORST_FIRST: tuple[Form, ...] = ("none", "unread", "ptx", "machine code")
# A rarer list of targets is that of a small library which was linked in, and says nothing of the package's own.
RARE = 0.02
# Special kernels are compiled for at most this share of the GPUs that the others are.
NARROW = 2 / 3
# So many of the ordinary kernels may be worse off than the verdict says. Builds leave strays, such as nvcc's default.
STRAY = 0.1


@dataclass(frozen=True)
class Served:
    """The form in which a GPU gets a package's ordinary kernels."""

    form: Form
    targets: tuple[str, ...]
    """Those of the commonest fat binaries that have this form."""
    strays: int
    """How many fat binaries have no code for the GPU, although most have."""


def served(kernels: Sequence[Kernels], gpu: Capability) -> Served | None:
    """Return the worst form that more than a stray few of the ordinary kernels have, or None if there are none."""
    ordinary = ordinary_kernels(kernels)
    by_form = {form: [each for each in ordinary if _form_of(each, gpu) == form] for form in WORST_FIRST}
    so_far = 0
    for form, group in by_form.items():
        so_far += _count(group)
        if so_far > STRAY * _count(ordinary):
            strays = 0 if form == "none" else _count(by_form["none"])
            return Served(form, commonest_targets(group), strays)
    return None


def ordinary_kernels(kernels: Sequence[Kernels]) -> list[Kernels]:
    """Leave out the special ones, such as flash attention, which a package picks only on the GPUs that they serve."""
    kinds = _merged(kernels)
    common = [kind for kind in kinds if kind.count >= RARE * _count(kinds)] or kinds
    widest = max(map(_gpus_of, common), key=len, default=set())
    return [kind for kind in kinds if not _is_narrow(kind, widest) and not _is_a_variant(kind, common)]


def commonest_targets(kernels: Sequence[Kernels]) -> tuple[str, ...]:
    return _readable(_merged(kernels)[0]) if kernels else ()


def _is_narrow(kind: Kernels, widest: set[Capability]) -> bool:
    """Tell whether these are for a few later GPUs. Those that only end earlier than the rest have been left behind."""
    gpus = _gpus_of(kind)
    if not gpus or len(gpus) > NARROW * len(widest):
        return False
    return min(gpus) > min(widest) or any(target.endswith("a") for target in kind.targets)


def _is_a_variant(kind: Kernels, common: Sequence[Kernels]) -> bool:
    """Tell whether more numerous kernels serve all of these ones' GPUs, which are the later ones or a single one."""
    gpus = _gpus_of(kind)
    wider = [_gpus_of(other) for other in common if other.count > kind.count and gpus < _gpus_of(other)]
    return bool(gpus) and any(len(gpus) == 1 or min(gpus) > min(others) for others in wider)


def _merged(kernels: Sequence[Kernels]) -> list[Kernels]:
    """Return one for each list of targets, whichever libraries have it, and the commonest first."""
    counts: Counter[tuple[str, ...]] = Counter()
    for each in kernels:
        counts[each.targets] += each.count
    return [Kernels(targets=targets, count=count) for targets, count in counts.most_common()]


def _form_of(kernels: Kernels, gpu: Capability) -> Form:
    code = usable_among(_readable(kernels), gpu)
    if code.machine_code:
        return "machine code"
    if code.ptx:
        return "ptx"
    return "unread" if UNREAD in kernels.targets else "none"


def _readable(kernels: Kernels) -> tuple[str, ...]:
    return tuple(target for target in kernels.targets if target != UNREAD)


def _gpus_of(kernels: Kernels) -> set[Capability]:
    return {capability_of(target) for target in _readable(kernels)}


def _count(kernels: Sequence[Kernels]) -> int:
    return sum(each.count for each in kernels)
