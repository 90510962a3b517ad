import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

import click

from builder.cli import options
from builder.cli.output import echo, gigabytes, print_json, print_table, say
from builder.workflows.prune import Leftover, prune

# Too many to name.
COUNTED = {"cache": "layers in BuildKit's cache", "file": "logs and cached readings of wheels"}


@click.command("prune")
@click.option("--keep-tagged", is_flag=True, help="Keep the images that have a tag, and so their layers.")
@click.option("--dry-run", is_flag=True, help="Only list what builder made.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask, even on a terminal.")
@options.repository
@options.as_json
def command(keep_tagged: bool, dry_run: bool, yes: bool, repository: str, as_json: bool) -> None:
    """Remove the images, layers, containers and logs that builder made, and nothing else."""

    def confirm(found: Sequence[Leftover]) -> None:
        if not yes and sys.stdin.isatty():
            say("\n".join("  ".join(row) for row in _rows(found)))
            click.confirm("Remove these?", abort=True, err=True)

    pruned = prune(repository, keep_tagged, dry_run, confirm)
    if as_json:
        print_json(asdict(pruned) | {"dry_run": dry_run})
        return

    verb = "would remove" if dry_run else "removed"
    rows = [[verb, *row] for row in _rows(pruned.removed)]
    rows += [["in use", *row] for row in _rows(pruned.in_use)]
    if rows:
        print_table(rows)
    if not dry_run:
        echo(f"Freed {gigabytes(pruned.freed)} on the engine" if rows else "builder has left nothing to remove")


def _rows(leftovers: Sequence[Leftover]) -> list[list[str]]:
    named = [[each.kind, each.name] for each in leftovers if each.kind not in COUNTED]
    counts = Counter(each.kind for each in leftovers if each.kind in COUNTED)
    return named + [[kind, f"{count} {COUNTED[kind]}"] for kind, count in counts.items()]
