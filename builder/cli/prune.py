import sys
from collections import Counter
from collections.abc import Sequence

import click

from builder.cli import options
from builder.cli.output import print_json, print_table, say
from builder.engine.client import connect
from builder.workflows import prune
from builder.workflows.prune import Leftover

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
    with connect() as api:
        found = [*prune.on_engine(api, repository, keep_tagged), *prune.on_host()]
        if found and not (dry_run or yes) and sys.stdin.isatty():
            say("\n".join("  ".join(row) for row in _rows(found)))
            click.confirm("Remove these?", abort=True, err=True)
        before = prune.engine_bytes(api)
        kept = [] if dry_run else [each for each in found if not prune.remove(each)]
        freed = max(before - prune.engine_bytes(api), 0)
    gone = [each for each in found if each not in kept]
    if as_json:
        listed = {"removed": gone, "in_use": kept}
        named = {key: [{"kind": each.kind, "name": each.name} for each in part] for key, part in listed.items()}
        print_json(named | {"freed": freed, "dry_run": dry_run})
        return
    verb = "would remove" if dry_run else "removed"
    if found:
        print_table([*([verb, *row] for row in _rows(gone)), *(["in use", *row] for row in _rows(kept))])
    if not dry_run:
        click.echo(f"Freed {freed / 1e9:.2f} GB on the engine" if found else "builder has left nothing to remove")


def _rows(leftovers: Sequence[Leftover]) -> list[list[str]]:
    counts = Counter(each.kind for each in leftovers if each.kind in COUNTED)
    named = [[each.kind, each.name] for each in leftovers if each.kind not in COUNTED]
    return named + [[kind, f"{count} {COUNTED[kind]}"] for kind, count in counts.items()]
