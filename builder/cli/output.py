"""Results go to standard output, progress to standard error."""

import json
import shutil
import sys
import textwrap
from collections.abc import Sequence

import click


def say(text: str) -> None:
    click.echo(text, err=True)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def print_table(rows: Sequence[Sequence[str]], indent: str = "") -> None:
    """The last column wraps on a terminal. In a pipe it does not, so that grep sees whole lines."""
    widths = [max(len(click.unstyle(cell)) for cell in column) + 2 for column in zip(*rows, strict=True)][:-1]
    margin = len(indent) + sum(widths)
    room = max(shutil.get_terminal_size().columns - margin, 30) if sys.stdout.isatty() else sys.maxsize
    for *cells, last in rows:
        start = "".join(
            cell + " " * (width - len(click.unstyle(cell))) for cell, width in zip(cells, widths, strict=True)
        )
        lines = [part for line in last.splitlines() for part in textwrap.wrap(line, room, break_on_hyphens=False)]
        click.echo((indent + start + ("\n" + " " * margin).join(lines)).rstrip())
