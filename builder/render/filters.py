"""The templates' filters, which write any text so that a Dockerfile takes it literally."""

import json
import re
import shlex
from collections.abc import Callable, Iterable

NEWLINE_ARGUMENT = "BUILDER_NEWLINE"
"""The build argument that holds a line break, which a Dockerfile cannot write."""


def one_on_each_line(words: Iterable[str]) -> str:
    """Return the words as the continued lines of a shell command."""
    return " \\\n".join(f"        {shlex.quote(word)}" for word in words)


def quoted(text: str) -> str:
    """Return the text in double quotes, where the engine reads nothing of it as a quote, a variable or a line's end."""
    return f'"{_escaped(text)}"'


def quoted_before_variable(folders: str, variable: str) -> str:
    """Return the quoted value that puts the folders before those that the variable has."""
    return f'"{_escaped(folders)}:{_reference_to(variable)}"'


def pattern_for(path: str) -> str:
    """Return the source of a COPY that matches this path alone. The engine unquotes it, and then reads it as a glob."""
    glob = re.sub(r"[*?[]", r"[\g<0>]", path)
    return re.sub(r"""([\\"'$])""", r"\\\1", glob)


def _escaped(text: str) -> str:
    escaped = re.sub(r'([\\"$])', r"\\\1", text)
    return escaped.replace("\n", _reference_to(NEWLINE_ARGUMENT))


def _reference_to(variable: str) -> str:
    return "${" + variable + "}"


FILTERS: dict[str, Callable[..., str]] = {
    "lines": one_on_each_line,
    "quote": shlex.quote,
    "text": quoted,
    "pattern": pattern_for,
    "array": json.dumps,
}
