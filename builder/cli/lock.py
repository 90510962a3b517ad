import difflib

import click

from builder.catalog.images import catalog, find
from builder.catalog.lock import Lock, dump, load
from builder.cli import options
from builder.cli.output import print_json
from builder.store import relock


@click.command("lock")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@options.as_json
def command(names: tuple[str, ...], as_json: bool) -> None:
    """Resolve pins again, and write the lock and Dockerfiles beside each spec."""
    results = []
    for image in find(names) if names else catalog():
        before = dump(load(image.lock_path, Lock)) if image.lock_path.exists() else None
        after = dump(relock(image))
        results.append({"name": image.name, "path": str(image.lock_path), "changed": before != after})
        if as_json:
            continue
        click.echo(f"{image.name}: {'unchanged' if before == after else f'wrote {image.lock_path}'}")
        if before:
            for line in list(difflib.unified_diff(before.splitlines(), after.splitlines(), n=1, lineterm=""))[2:]:
                click.echo(f"  {line}")
    if as_json:
        print_json(results)
