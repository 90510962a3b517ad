"""Decides the shell's tests of texts that are known, such as an ARG's default."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase

from builder.project.installs.variables import expand

COMPARISON = r"(?P<left>\S*) (?P<operator>==?|!=|-eq|-ne) (?P<right>\S*)|(?P<check>-[nz]) (?P<value>\S*)"
TEST = rf"(?P<opening>\[\[?|test) (?:{COMPARISON})(?: \]\]?)?"
LONGEST = 300


def is_test(text: str) -> bool:
    return text.startswith(("[ ", "[[ ", "test "))


def holds(text: str, variables: Mapping[str, str]) -> bool | None:
    """Return the result of such tests, which && or || may join. None for any other command."""
    if len(text) > LONGEST:
        return None
    first, *rest = map(str.strip, re.split(r"(&&|\|\|)", text.replace("\\\n", "")))
    result = _holds_alone(first, variables)
    for sign, test in zip(rest[::2], rest[1::2], strict=True):
        decisive = sign == "||"
        results = (result, _holds_alone(test, variables))
        if decisive in results:
            result = decisive
        elif None in results:
            result = None
    return result


def matches(word: str, patterns: list[str]) -> bool | None:
    """Return whether a `case` takes the branch with these patterns."""
    if any(_is_unknown(text) for text in (word, *patterns)):
        return None
    return any(fnmatchcase(word, pattern) for pattern in patterns)


def _holds_alone(written: str, variables: Mapping[str, str]) -> bool | None:
    text = re.sub("[\"']", "", expand(written, variables))
    test = re.fullmatch(TEST, text)
    if not test or _is_unknown(text):
        return None
    if test["check"]:
        return bool(test["value"]) == (test["check"] == "-n")
    is_pattern = test["opening"] == "[["
    is_same = fnmatchcase(test["left"], test["right"]) if is_pattern else test["left"] == test["right"]
    return is_same == (test["operator"] not in ("!=", "-ne"))


def _is_unknown(text: str) -> bool:
    return "$" in text or "`" in text or len(text) > LONGEST
