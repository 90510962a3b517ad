import click

from builder.catalog.choices import Flavor, Variant
from builder.cli import options
from builder.cli.output import echo, gigabytes, print_json, say
from builder.host.repository import require_registry
from builder.workflows.pull import PullOptions, pull


@click.command("pull")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@options.registry
@options.flavor_or_auto
@options.variant
@options.digest(required=False)
@options.repository
@options.locked
@options.as_json
def command(
    names: tuple[str, ...],
    registry: str | None,
    flavor: Flavor | None,
    variant: Variant | None,
    digest: str | None,
    repository: str,
    locked: bool,
    as_json: bool,
) -> None:
    """Fetch prebuilt images for `run` and `test`, if their labels match their locks."""
    chosen = PullOptions(require_registry(registry), repository, flavor, digest)
    pulls = pull(names, variant, chosen, locked, say)
    if as_json:
        print_json([{"name": each.name, "flavor": each.flavor, "tag": each.tag, "id": each.image.id} for each in pulls])
        return
    for pulled in pulls:
        echo(f"Pulled {pulled.tag}, {gigabytes(pulled.image.size)}")
