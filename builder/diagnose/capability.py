"""Whether a GPU is too old or too new for a build. PyTorch words both alike, so only the numbers tell."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from builder.diagnose.causes import Finding, causes
from builder.diagnose.rules import Seen, Sighting
from builder.gpus.cards import Capability, capability_of, written
from builder.gpus.compilers import cuda_that_dropped, first_cuda_with
from builder.gpus.support import first_release_for
from builder.support.errors import BadInput

# Where a log does not say what the build has: what current builds have dropped, and what they may not have yet.
OLDEST_IN_CURRENT_BUILDS = (7, 5)
# Compilers refuse these because they have dropped them.
OLDEST_FOR_OLD_COMPILERS = (7, 0)
# sm_86, compute_120 or 8.6
GPU_CODE = r"(?:sm|compute)_(?:1[0-2]\d|[1-9]\d)|[1-9]\d?\.\d"
OWN_PTXAS = "Triton brings a ptxas of its own. TRITON_PTXAS_PATH=/usr/local/cuda/bin/ptxas makes it use a later one."


@dataclass(frozen=True)
class _Card:
    capability: Capability | None
    lines: list[str]


def capability_findings(seen: Seen) -> Iterator[Finding]:
    """Yield a finding for each way in which the log says that the GPU does not suit the build."""
    card = _first_known_card(seen.get("card", []))
    if "no-code" in seen:
        yield _no_code(card, seen["no-code"][0], seen.get("gpu-code", []))
    if "unknown-architecture" in seen:
        yield _unknown_to_the_compiler(card, seen["unknown-architecture"][0], is_tritons="triton" in seen)
    if "unknown-to-tensorrt" in seen:
        yield _unknown_to_tensorrt(card, seen["unknown-to-tensorrt"][0])
    if "compiles-ptx" in seen:
        yield _compiles_ptx(card, seen["compiles-ptx"][0])


def _first_known_card(sightings: list[Sighting]) -> _Card:
    for sighting in sightings:
        if capability := _capability_in(sighting):
            return _Card(capability, sighting.lines)
    return _Card(capability=None, lines=[])


def _no_code(card: _Card, refusal: Sighting, code_lists: list[Sighting]) -> Finding:
    """Judge a build that has no code for the card. `code_lists` are where the log says what code it has."""
    lines = card.lines + refusal.lines
    if code_lists:
        lines += code_lists[0].lines
    built_for = _capabilities_listed(code_lists)
    if card.capability and built_for:
        return _compare(card.capability, min(built_for), max(built_for), lines)
    why = "The build has no code for it, and the log does not say whether it is too new or too old."
    is_old = card.capability is not None and card.capability < OLDEST_IN_CURRENT_BUILDS
    return _finding(card.capability, why, lines, is_old=is_old, likely=True)


def _compare(card: Capability, oldest: Capability, newest: Capability, lines: list[str]) -> Finding:
    span = written(oldest) if oldest == newest else f"{written(oldest)} to {written(newest)}"
    why = f"The build has code for {span}."
    finding = _finding(card, why, lines, is_old=card < oldest, likely=oldest <= card <= newest)
    # Code for 12.0 runs on 12.1, though PyTorch warns.
    card_major, _ = card
    newest_major, _ = newest
    if card > newest and card_major == newest_major and "no kernel" not in " ".join(lines):
        said = f"This warning is harmless. Code for {written(newest)} runs on a GPU of capability {written(card)}."
        return Finding("none", "info", said, evidence=finding.evidence)
    return finding


def _unknown_to_the_compiler(card: _Card, refusal: Sighting, *, is_tritons: bool) -> Finding:
    """Judge a compiler that runs with the program, and so compiles for the very GPU."""
    asked = _capability_in(refusal) or card.capability
    is_old = asked is not None and asked <= OLDEST_FOR_OLD_COMPILERS
    finding = _finding(asked, "The compiler does not know it.", refusal.lines, is_old=is_old, likely=asked is None)
    if is_tritons and not is_old:
        return replace(finding, remedy=f"{finding.fix} {OWN_PTXAS}")
    return finding


def _unknown_to_tensorrt(card: _Card, refusal: Sighting) -> Finding:
    asked = _capability_in(refusal) or card.capability
    is_old = asked is not None and asked < OLDEST_IN_CURRENT_BUILDS
    finding = _finding(asked, "This TensorRT does not support it.", refusal.lines, is_old=is_old, likely=asked is None)
    if asked and is_old:
        earlier = f"Use an earlier TensorRT. `builder list --gpu {written(asked)}` shows the images that suit the GPU."
        return replace(finding, remedy=earlier)
    first = first_release_for(asked, "TensorRT") if asked else None
    later = f"Use a later TensorRT. None before {first} knows this GPU." if first else "Use a later TensorRT."
    return replace(finding, remedy=later)


def _compiles_ptx(card: _Card, warning: Sighting) -> Finding:
    why = "TensorFlow has no machine code for it, and compiling its PTX can take half an hour, or fail."
    return replace(_finding(card.capability, why, warning.lines, is_old=False, likely=False), severity="warning")


def _finding(card: Capability | None, why: str, lines: list[str], *, is_old: bool, likely: bool) -> Finding:
    cause = "gpu-too-old" if is_old else "gpu-too-new"
    evidence = tuple(dict.fromkeys(lines))
    if not card:
        return Finding(cause, said=f"This GPU does not suit the build. {why}", likely=likely, evidence=evidence)
    major, minor = card
    said = f"The GPU has compute capability {written(card)} (sm_{major}{minor}). {why}"
    remedy = causes()[cause].fix.replace("NAME", written(card))
    first_cuda, dropped = first_cuda_with(f"{major}{minor}"), cuda_that_dropped(f"{major}{minor}")
    if first_cuda and not is_old:
        remedy += f" CUDA knows it from {first_cuda} on."
    if dropped and is_old:
        remedy += f" CUDA {dropped} has dropped it."
    return Finding(cause, said=said, remedy=remedy, likely=likely, evidence=evidence)


def _capability_in(sighting: Sighting) -> Capability | None:
    """Return the capability that a sighting gives by its number, its major and minor, or a card's name."""
    values = sighting.values
    name = f"sm_{values['sm']}" if "sm" in values else ".".join(values.values())
    # The log's spaces are lost by now.
    name = re.sub("(geforce|tesla|nvidia)", r"\1 ", name)
    try:
        return capability_of(name)
    except BadInput:
        return None


def _capabilities_listed(code_lists: list[Sighting]) -> list[Capability]:
    codes = []
    for sighting in code_lists:
        codes += re.findall(GPU_CODE, " ".join(sighting.values.values()))
    return [capability_of(code) for code in codes]
