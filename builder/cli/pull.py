import click

from builder.catalog.choices import FLAVORS, Flavor, Variant
from builder.catalog.images import find
from builder.cli import options
from builder.cli.output import print_json, say
from builder.engine.connection import connect
from builder.host.logs import open_progress
from builder.host.repository import require_registry
from builder.workflows.locks import locked
from builder.workflows.transfer import fetch


@click.command("pull")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@options.registry
@options.flavor_or_auto
@options.variant
@options.digest(required=False)
@options.repository
@options.as_json
def command(
    names: tuple[str, ...],
    registry: str | None,
    flavor: Flavor | None,
    variant: Variant,
    digest: str | None,
    repository: str,
    as_json: bool,
) -> None:
    """Fetch prebuilt images for `run` and `test`, if their labels match their locks."""
    registry, flavors = require_registry(registry), [flavor] if flavor else FLAVORS
    locks = {image: locked(image, say, variant) for image in find(names)}
    results = []
    with connect() as engine:
        for image, lock in locks.items():
            with open_progress(image.name) as progress:
                tag, found = fetch(engine, image, lock, flavors, registry, repository, digest, progress)
            results.append({"name": image.name, "flavor": found.labels["builder.flavor"], "tag": tag, "id": found.id})
            if not as_json:
                click.echo(f"Pulled {tag}, {found.size / 1e9:.2f} GB")
    if as_json:
        print_json(results)
