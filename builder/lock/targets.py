"""Turns a spec's `gpus` into what nvcc compiles for, and refuses a card that the image cannot serve."""

from collections.abc import Sequence

from builder.catalog.fit import fit
from builder.catalog.lock import Lock
from builder.gpus.cards import Capability, capability_of, written
from builder.gpus.compilers import (
    cuda_that_dropped,
    default_targets,
    first_cuda_with,
    is_dropped,
    number_of,
    target_for,
)
from builder.gpus.support import first_release_for
from builder.lock.conflict import SpecConflict
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.profiles import profile_of
from builder.support.versions import release, series


def choose_targets(gpus: Sequence[str], base: Lock) -> list[Capability]:
    """Return the targets for these cards, or with none those for the common cards."""
    targets = set()
    for number, name in enumerate(gpus):
        gpu = capability_of(name)
        target = target_for(gpu, base.stack.cuda)
        if not target:
            summary = f"the nvcc of CUDA {base.stack.cuda} cannot compile for {_described(name)}"
            raise SpecConflict(("gpus", number), summary, _what_would_serve(gpu, base))
        targets.add(target)
    return sorted(targets) or default_targets(base.stack.cuda)


def refuse_unserved(gpus: Sequence[str], base: Lock) -> None:
    """Raise if the frameworks themselves cannot run on one of the cards."""
    for number, name in enumerate(gpus):
        verdict = fit(base, capability_of(name), driver=None, packages=[])
        if verdict.runs == "no":
            summary = f"{base.title} cannot run on {_described(name)}: {verdict.reason}"
            remedy = f"`builder list --gpu {written(capability_of(name))}` shows what can."
            raise SpecConflict(("gpus", number), summary, remedy)


def targets_of(package: str, targets: Sequence[Capability], gpus: Sequence[str]) -> list[Capability]:
    """Return the targets less those that the package is known to refuse, or raise if the spec names such a card."""
    profile = profile_of(package)
    if not profile or not profile.oldest_gpu:
        return list(targets)
    oldest = capability_of(profile.oldest_gpu)
    for number, name in enumerate(gpus):
        if capability_of(name) < oldest:
            summary = f"{package} needs compute capability {profile.oldest_gpu} or later, not {_described(name)}"
            raise SpecConflict(("gpus", number), summary, "Remove the card, or the package.")
    return [target for target in targets if target >= oldest] or list(targets)


def _described(name: str) -> str:
    capability = written(capability_of(name))
    return capability if name == capability else f"the {name} ({capability})"


def _what_would_serve(gpu: Capability, base: Lock) -> str:
    listing = f"`builder list --gpu {written(gpu)}` shows the images for it."
    dropped = cuda_that_dropped(number_of(gpu))
    if dropped and is_dropped(gpu, base.stack.cuda):
        return f"It takes a CUDA before {dropped}.{_release_with(base, below=dropped)} {listing}"
    first = first_release_for(gpu, "CUDA") if target_for(gpu, first_release_for(gpu, "CUDA") or "0") else None
    first = first or first_cuda_with(number_of(gpu))
    if not first:
        return "builder knows no CUDA that does. Check the number, or upgrade builder."
    return f"It takes CUDA {first} or later.{_release_with(base, since=first)} {listing}"


def _release_with(base: Lock, since: str = "0", below: str = "1000") -> str:
    """Return a sentence that names the nearest release of the framework with such a build, if builder knows any."""
    for key, version in base.spec.frameworks.items():
        builds = FRAMEWORKS[key].cudas_by_series()
        serving = [
            (each, cuda) for each in builds for cuda in builds[each] if release(since) <= release(cuda) < release(below)
        ]
        later = [pair for pair in serving if release(pair[0]) >= release(series(version))]
        if serving:
            each, cuda = later[0] if later else serving[-1]
            return f" {FRAMEWORKS[key].title} {each} has a build for CUDA {cuda}."
    return ""
