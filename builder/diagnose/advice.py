"""What is worked out from the values that a rule has taken from a log."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

Values = Mapping[str, str]
"""By the name of the pattern's group. "before" has the text that leads up to the match."""


@dataclass(frozen=True)
class Advice:
    said: str | None = None
    """Follows what the rule says."""
    fix: str | None = None
    """In place of the rule's fix."""


Adviser = Callable[[Values], Advice | None]
"""Returns None where the values show that the match is not the rule's fault after all."""


def numbers(version: str) -> tuple[int, ...]:
    """Return (2, 9, 0) for 2.9.0+cu128. Unlike `packaging`, it takes whatever a garbled log has."""
    public, _, _ = version.partition("+")
    return tuple(int(part) for part in re.findall(r"\d{1,9}", public))


def age(one: str, other: str) -> Literal["older", "newer"] | None:
    """Say what one version is beside the other, or None if they are the same as far as both go."""
    for mine, theirs in zip(numbers(one), numbers(other), strict=False):
        if mine != theirs:
            return "older" if mine < theirs else "newer"
    return None
