from pathlib import Path

import click

from builder.catalog.choices import Flavor, Variant
from builder.catalog.images import find_one
from builder.cli import options
from builder.cli.output import print_json, say
from builder.host.http import open_session
from builder.host.network import NetworkSettings
from builder.host.repository import require_registry
from builder.workflows.locks import locked
from builder.workflows.promote import promote, proven_image


@click.command("promote")
@click.argument("name")
@options.registry
@options.flavor
@options.variant
@options.digest(required=True)
@click.option("--report", type=click.Path(path_type=Path), required=True, help="From `builder test --json` on a GPU.")
@options.as_json
def command(
    name: str, registry: str | None, flavor: Flavor, variant: Variant, digest: str, report: Path, as_json: bool
) -> None:
    """Move an image's public tag to a digest that has run on a GPU. It needs no engine."""
    image, registry, image_id = find_one(name), require_registry(registry), proven_image(report)
    with open_session(NetworkSettings.of_host(), "the registry") as session:
        tags = promote(session, image, locked(image, say, variant), flavor, registry, digest, image_id)
    if as_json:
        print_json({"name": image.name, "digest": digest, "tags": tags})
    else:
        click.echo("\n  ".join([f"Promoted {registry}@{digest}", *tags]))
