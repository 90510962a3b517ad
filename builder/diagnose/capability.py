"""Whether a GPU is too old or too new for a build. PyTorch words both alike, so only the numbers tell."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from builder.diagnose.causes import Finding
from builder.diagnose.rules import Seen, Sighting
from builder.gpus.cards import Capability, capability_of, written
from builder.gpus.fit import first_cuda_for
from builder.support.errors import BadInput

# Where a log does not say what the build has: what current builds have dropped, and what they may not have yet.
OLDEST_IN_CURRENT_BUILDS = (7, 5)
# Compilers refuse these because they have dropped them.
OLDEST_FOR_OLD_COMPILERS = (7, 0)


def capability_findings(seen: Seen) -> Iterator[Finding]:
    cards = [(card, each) for each in seen.get("card", []) if (card := _capability(each))]
    card, shown = cards[0] if cards else (None, Sighting({}, []))
    built = [capability_of(code) for each in seen.get("gpu-code", []) for code in _codes(each)]
    for refusal in seen.get("no-code", [])[:1]:
        lines = [*shown.lines, *refusal.lines, *(line for each in seen.get("gpu-code", [])[:1] for line in each.lines)]
        if card and built:
            has = f"The build has code for {' to '.join(dict.fromkeys(map(written, [min(built), max(built)])))}."
            found = _finding(card, card < min(built), has, lines, likely=min(built) <= card <= max(built))
            # Code for 12.0 runs on 12.1, though PyTorch warns.
            is_served = card > max(built) and card[0] == max(built)[0] and "no kernel" not in " ".join(lines)
            yield replace(found, severity="warning") if is_served else found
        else:
            unsure = "The build has no code for it, and the log does not say whether it is too new or too old."
            yield _finding(card, bool(card and card < OLDEST_IN_CURRENT_BUILDS), unsure, lines, likely=True)
    for refusal in seen.get("unknown-architecture", [])[:1]:
        asked = _capability(refusal) or card
        is_old = bool(asked and asked <= OLDEST_FOR_OLD_COMPILERS)
        yield _finding(asked, is_old, "The compiler does not know it.", refusal.lines, likely=not asked)
    for warning in seen.get("compiles-ptx", [])[:1]:
        said = "TensorFlow has no machine code for it, and compiling its PTX can take half an hour, or fail."
        yield replace(_finding(card, False, said, warning.lines), severity="warning")


def _finding(card: Capability | None, is_old: bool, why: str, lines: list[str], likely: bool = False) -> Finding:
    cause, said, remedy = "gpu-too-old" if is_old else "gpu-too-new", f"This GPU does not suit the build. {why}", None
    if card:
        said = f"The GPU has compute capability {written(card)} (sm_{card[0]}{card[1]}). {why}"
        remedy = Finding(cause).fix.replace("NAME", written(card))
        if not is_old and (cuda := first_cuda_for(card)):
            remedy += f" CUDA knows it from {cuda} on."
    return Finding(cause, "error", said, remedy, likely, tuple(dict.fromkeys(lines)))


def _capability(sighting: Sighting) -> Capability | None:
    values = sighting.values
    name = f"sm_{values['sm']}" if "sm" in values else ".".join(values.values())
    with suppress(BadInput):
        return capability_of(re.sub("(geforce|tesla|nvidia)", r"\1 ", name))
    return None


def _codes(sighting: Sighting) -> list[str]:
    return re.findall(r"(?:sm|compute)_(?:1[0-2]\d|[1-9]\d)|[1-9]\d?\.\d", " ".join(sighting.values.values()))
