from dataclasses import asdict

import click

from builder.catalog.choices import Flavor, Variant
from builder.cli import options
from builder.cli.output import print_json, print_list, say
from builder.host.repository import require_registry
from builder.workflows.push import Destination, push


@click.command("push")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@options.registry
@options.flavor_or_auto
@options.variant
@options.mark
@options.repository
@options.locked
@options.as_json
def command(
    names: tuple[str, ...],
    registry: str | None,
    flavor: Flavor | None,
    variant: Variant | None,
    mark: str | None,
    repository: str,
    locked: bool,
    as_json: bool,
) -> None:
    """Publish built images that have passed their checks."""
    destination = Destination(require_registry(registry), mark)
    pushes = push(names, flavor, variant, repository, destination, locked, say)
    if as_json:
        print_json([asdict(published) for published in pushes])
        return
    for published in pushes:
        print_list(f"Pushed {published.repository}@{published.digest}", published.tags)
