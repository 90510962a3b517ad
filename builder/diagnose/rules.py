"""Finds the messages of rules.yaml in a log."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import islice

from builder.diagnose.causes import Severity
from builder.diagnose.reading import Passage
from builder.support.tables import table_beside

MOST_SIGHTINGS = 30
STEM = r"(?:cu|nv|nccl|npp|zlibwapi|myelin)[a-z_-]{0,40}?"
SHARED_OBJECT = rf"lib{STEM}(?:-[0-9a-f]{{8}})?(?:\.so(?:\.\d{{1,3}}){{0,3}}|(?:\.\d+)*\.dylib)"
DLL = rf"{STEM}(?:64)?(?:_\d+)*\.dll"
PLACEHOLDERS = {
    "library": f"{SHARED_OBJECT}|{DLL}",
    "sm": r"1[0-2]\d|\d\d",
    "capability": r"\d\d?\.\d",
    "tag": r"[\w.-]{1,80}?(?=:|not|in|$)",
}
VERSION = r"\d+(?:\.\d+){0,3}"


@dataclass(frozen=True)
class Rule:
    patterns: list[str]
    cause: str | None = None
    severity: Severity = "error"
    likely: bool = False
    say: str | None = None
    fix: str | None = None
    given: Iterable[str] = ()
    unless: Iterable[str] = ()


@dataclass(frozen=True)
class Sighting:
    values: dict[str, str]
    lines: list[str]


Seen = dict[str, list[Sighting]]


@cache
def rules() -> dict[str, Rule]:
    return {name: Rule(**entry | {"likely": "likely" in entry}) for name, entry in table_beside(__file__).items()}


def sightings(log: Iterable[Passage]) -> Seen:
    """By rule. Of those that differ in no value, only the first is kept."""
    seen: Seen = {}
    for passage in (each for each in log if each.text):
        for name, rule in rules().items():
            for pattern in map(_compiled, rule.patterns):
                if name in seen and not pattern.groupindex:
                    continue
                for match in islice(pattern.finditer(passage.text), 1000 if pattern.groupindex else 1):
                    kept, values = seen.setdefault(name, []), match.groupdict()
                    if len(kept) < MOST_SIGHTINGS and all(each.values != values for each in kept):
                        kept.append(Sighting(values, passage.lines(*match.span())))
    return seen


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    pattern = re.sub(r"(?<!\(\?P)<(\w+)>", lambda name: f"(?P<{name[1]}>{PLACEHOLDERS.get(name[1], VERSION)})", pattern)
    # An optional space is no space either.
    pattern = re.sub(r" \??", "", pattern)
    return re.compile(pattern.replace("~", ".{0,80}?"))
