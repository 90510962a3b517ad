from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

from builder.catalog.choices import Backend, Flavor
from builder.cli import options
from builder.cli.output import echo, print_json, print_list, say
from builder.host.cache_address import CacheAddress
from builder.host.repository import require_registry
from builder.support.errors import StepFailed
from builder.workflows.publish import PublishOptions, Withheld, publish
from builder.workflows.push import Destination


@click.command("publish")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@options.registry
@options.flavor
@options.mark
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="The folder for each image's SBOM and its record of the push.",
)
@click.option("--pull/--no-pull", default=True, help="--no-pull fetches no base image.")
@options.cache_from
@options.cache_to
@options.backend
@options.locked
@options.as_json
def command(
    names: tuple[str, ...],
    registry: str | None,
    flavor: Flavor,
    mark: str | None,
    output: Path,
    pull: bool,
    cache_from: Sequence[CacheAddress],
    cache_to: Sequence[CacheAddress],
    backend: Backend | None,
    locked: bool,
    as_json: bool,
) -> int:
    """Build, check, list, push and remove each image, keeping two on the disk at most."""
    destination = Destination(require_registry(registry), mark)
    chosen = PublishOptions(flavor, pull, backend, destination, output, cache_from, cache_to)
    published = []
    status = 0
    for outcome in publish(names, chosen, locked, say):
        if isinstance(outcome, Withheld):
            print_list(f"{outcome.name} is not published", outcome.reasons, err=True)
            status = StepFailed.exit_status
        else:
            echo(f"Pushed {outcome.tags[-1]}", err=as_json)
            published.append(outcome)
    if as_json:
        print_json([asdict(each) for each in published])
    return status
