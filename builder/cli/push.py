from dataclasses import asdict

import click

from builder.catalog.choices import FLAVORS, Flavor, Variant
from builder.catalog.images import find
from builder.cli import options
from builder.cli.output import print_json, say
from builder.engine.connection import connect
from builder.host.logs import open_progress
from builder.host.repository import require_registry
from builder.workflows.locks import locked
from builder.workflows.transfer import checked_build, publish


@click.command("push")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@options.registry
@options.flavor_or_auto
@options.variant
@options.mark
@options.repository
@options.as_json
def command(
    names: tuple[str, ...],
    registry: str | None,
    flavor: Flavor | None,
    variant: Variant,
    mark: str | None,
    repository: str,
    as_json: bool,
) -> None:
    """Publish built images that have passed their checks."""
    registry = require_registry(registry)
    locks = {image: locked(image, say, variant) for image in find(names)}
    results = []
    with connect() as engine:
        builds = {
            each: checked_build(engine, each, locks[each], [flavor] if flavor else FLAVORS, repository)
            for each in locks
        }
        for image, built in builds.items():
            with open_progress(image.name) as progress:
                results.append(done := publish(engine, image, locks[image], built, registry, mark, progress))
            if not as_json:
                click.echo("\n  ".join([f"Pushed {registry}@{done.digest}", *done.tags]))
    if as_json:
        print_json(list(map(asdict, results)))
