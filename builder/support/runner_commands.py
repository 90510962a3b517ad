"""Keeps what an image, a log or a Dockerfile says from becoming a command to the runner of a CI job.

GitHub's obeys `::name` at the start of a line, also after spaces, and `##[name]` anywhere. Azure's obeys `##vso[`.
"""

import re

import click

# Any sign may stand before it, since the runner passes over some that cannot be seen.
BEFORE_THE_FIRST_WORD = re.compile(r"(?<![^\r\n])[^\w\r\n]+")
ANYWHERE = re.compile(r"##(?=(?:vso)?\[)")


def defused(text: str) -> str:
    """Return the text with a space in each such sign."""
    # A pipe gets it without colours, which may have stood within one.
    plain = click.unstyle(text)
    safe = BEFORE_THE_FIRST_WORD.sub(lambda signs: re.sub(":(?=:)", ": ", signs[0]), ANYWHERE.sub("## ", plain))
    # With no escape left, a second removal of colours cannot join what was apart.
    return text if safe == plain and "\x1b" not in plain else safe.replace("\x1b", "?")


def defused_json(text: str) -> str:
    """Return JSON with the same value. None of its lines can begin with a colon."""
    return ANYWHERE.sub(r"#\\u0023", text)
