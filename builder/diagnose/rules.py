"""Finds what programs say when something is wrong. The rules for that are in messages/, one file to a topic.

A pattern is a regular expression in lower case. Spaces and quotes count neither in it nor in the log, so that wrapping
makes no difference; ~ stands for up to 80 characters, and <name> for a version that `say` can use.
{nvidia} stands for the name, up to its first dot, of a library in probes/nvidia_libraries.py.
A pattern is fastest where it begins with plain text. Bound every repeat of letters: with no spaces, a log is one word.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

from builder.diagnose.causes import Severity
from builder.diagnose.reading import Passage
from builder.diagnose.sieve import Sieve
from builder.probes.nvidia_libraries import linux_pattern, windows_pattern
from builder.support.tables import table_beside

MESSAGES = Path(__file__).with_name("messages")
MOST_SIGHTINGS = 30
MOST_MATCHES_IN_A_PASSAGE = 1000
LENGTH_BEFORE = 300
# A shorter text is searched in less time than the sieve takes to make.
WORTH_A_SIEVE = 50_000

NVIDIA_LIBRARY = linux_pattern()
SHARED_OBJECT_ENDING = r"\.so(?:\.\d{1,3}){0,3}|(?:\.\d+)*\.dylib"
# <name>, but not in a group's own (?P<name>...).
PLACEHOLDER = r"(?<!\(\?P)<(\w+)>"
TORCH_BUILD = r"[12]\.\d\d?\.\d(?:\.dev\d{8})?(?:\+(?:cu\d{2,3}|cpu|xpu|rocm\d\.\d))?"
# Any other placeholder stands for a version.
PLACEHOLDERS = {
    "library": f"{NVIDIA_LIBRARY}(?:{SHARED_OBJECT_ENDING})|{windows_pattern()}",
    "sm": r"1[0-2]\d|\d\d",
    "capability": r"\d\d?\.\d",
    "torch": TORCH_BUILD,
    "wanted_torch": TORCH_BUILD,
    "tag": r"[\w.-]{1,80}?(?=:|not|in|$)",
}
VERSION = r"\d{1,9}(?:\.\d{1,9}){0,3}"
GAP = ".{0,80}?"


@dataclass(frozen=True)
class Rule:
    """One entry of a file in messages/. Of several for one cause, the first that matches speaks."""

    patterns: list[str]
    cause: str | None = None
    """From causes.yaml. A rule without one only supplies a fact, to other rules or to code that reasons from it."""
    severity: Severity = "error"
    likely: bool = False
    """Whether the log cannot settle it."""
    say: str | None = None
    """In place of the cause's title."""
    fix: str | None = None
    """In place of the cause's fix."""
    advice: str | None = None
    """The function that works out more from the values, by its name in `ADVISERS` of explain.py."""
    using: Sequence[str] = ()
    """Rules whose values the advice may use too, if they match."""
    given: Sequence[str] = ()
    """It needs one of these rules to match too."""
    unless: Sequence[str] = ()
    """It is dropped where one of these rules matches, or one of these causes is found."""


@dataclass(frozen=True)
class Sighting:
    """One match of a rule: what its named groups took, and the lines of the log that it spans."""

    values: dict[str, str]
    lines: list[str]
    before: str
    """The text that leads up to it. A pattern that began with a path, to take that, would be slow."""


Seen = dict[str, list[Sighting]]
"""By the name of the rule. A rule that matched nothing is absent."""


@cache
def rules() -> dict[str, Rule]:
    """Return the rules by name, in the order of their files' names and of each file."""
    found = {}
    for topic in sorted(MESSAGES.glob("*.yaml")):
        for name, entry in table_beside(str(topic)).items():
            fields = {**entry, "likely": "likely" in entry}
            found[name] = Rule(**fields)
    return found


def sightings(log: Iterable[Passage]) -> Seen:
    """Return what each rule matches in a log. Of matches that differ in no value, only the first is kept."""
    seen: Seen = {}
    for passage in log:
        if not passage.text:
            continue
        candidates = sieve().candidates(passage.text) if len(passage.text) > WORTH_A_SIEVE else None
        for name, rule in rules().items():
            kept = seen.get(name, [])
            for pattern in map(compiled, rule.patterns):
                if candidates is None or pattern in candidates:
                    _add_sightings(kept, pattern, passage)
            if kept:
                seen[name] = kept
    return seen


@cache
def sieve() -> Sieve:
    return Sieve([compiled(pattern) for rule in rules().values() for pattern in rule.patterns])


def _add_sightings(kept: list[Sighting], pattern: re.Pattern[str], passage: Passage) -> None:
    # A pattern that takes no values can only show that its rule matches, and once is enough for that.
    takes_values = bool(pattern.groupindex)
    if (kept and not takes_values) or len(kept) >= MOST_SIGHTINGS:
        return
    most_matches = MOST_MATCHES_IN_A_PASSAGE if takes_values else 1
    for match in islice(pattern.finditer(passage.text), most_matches):
        values = match.groupdict()
        is_new = all(sighting.values != values for sighting in kept)
        if is_new and len(kept) < MOST_SIGHTINGS:
            before = passage.text[max(match.start() - LENGTH_BEFORE, 0) : match.start()]
            kept.append(Sighting(values, passage.lines(match.start(), match.end()), before))


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Turn a rule's pattern into a regular expression for the text of a Passage."""
    pattern = re.sub(PLACEHOLDER, _named_group, pattern)
    pattern = pattern.replace("{nvidia}", NVIDIA_LIBRARY)
    # An optional space is no space either.
    pattern = pattern.replace(" ?", "").replace(" ", "")
    return re.compile(pattern.replace("~", GAP))


def _named_group(placeholder: re.Match[str]) -> str:
    name = placeholder[1]
    return f"(?P<{name}>{PLACEHOLDERS.get(name, VERSION)})"
