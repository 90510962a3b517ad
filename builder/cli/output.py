"""Results go to standard output, progress to standard error."""

import json
import shutil
import sys
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

import click

from builder.support.runner_commands import defused, defused_json

COLUMN_GAP = 2
NARROWEST_COLUMN = 30


@dataclass
class Invocation:
    """One run of a command. With --json it prints exactly one JSON value: its result, or else its error."""

    wants_json: bool = False
    has_printed_json: bool = False

    @classmethod
    def of(cls, arguments: Sequence[str]) -> "Invocation":
        """Look for --json in the arguments themselves, since an error may come before click has parsed them."""
        own = arguments[: arguments.index("--")] if "--" in arguments else arguments
        return cls(wants_json="--json" in own)


def echo(text: str = "", err: bool = False) -> None:
    """Print text for people. Any of it may come from an image, a log or a file."""
    click.echo(defused(text), err=err)


def say(text: str) -> None:
    echo(text, err=True)


def echo_json(text: str) -> None:
    click.echo(defused_json(text))


def print_json(value: object) -> None:
    echo_json(json.dumps(value, indent=2))
    click.get_current_context().ensure_object(Invocation).has_printed_json = True


def print_list(heading: str, items: Sequence[object], err: bool = False) -> None:
    echo("\n  ".join([heading, *map(str, items)]), err=err)


def gigabytes(size: int) -> str:
    return f"{size / 1e9:.2f} GB"


def print_table(rows: Sequence[Sequence[str]], indent: str = "") -> None:
    """Print aligned columns. The last wraps on a terminal, but not in a pipe, so that grep sees whole lines."""
    columns = list(zip(*rows, strict=True))
    widths = [max(map(_width, column)) + COLUMN_GAP for column in columns[:-1]]
    margin = len(indent) + sum(widths)
    room = sys.maxsize
    if sys.stdout.isatty():
        room = max(shutil.get_terminal_size().columns - margin, NARROWEST_COLUMN)

    for *cells, last in rows:
        padded = [cell + " " * (width - _width(cell)) for cell, width in zip(cells, widths, strict=True)]
        lines = []
        for line in last.splitlines():
            lines += textwrap.wrap(line, room, break_on_hyphens=False)
        line_break = "\n" + " " * margin
        echo((indent + "".join(padded) + line_break.join(lines)).rstrip())


def _width(cell: str) -> int:
    return len(click.unstyle(cell))
