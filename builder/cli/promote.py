from dataclasses import asdict
from pathlib import Path

import click

from builder.catalog.choices import Flavor, Variant
from builder.cli import options
from builder.cli.output import print_json, print_list, say
from builder.host.repository import require_registry
from builder.workflows.promote import Candidate, promote


@click.command("promote")
@click.argument("name")
@options.registry
@options.flavor
@options.variant
@options.digest(required=True)
@click.option(
    "--report", type=click.Path(path_type=Path), required=True, help="What `builder test --json` printed on a GPU."
)
@options.locked
@options.as_json
def command(
    name: str,
    registry: str | None,
    flavor: Flavor,
    variant: Variant | None,
    digest: str,
    report: Path,
    locked: bool,
    as_json: bool,
) -> None:
    """Move an image's public tag to a digest that has run on a GPU. It needs no engine."""
    candidate = Candidate(require_registry(registry), digest, report)
    promoted = promote(name, flavor, variant, candidate, locked, say)
    if as_json:
        print_json(asdict(promoted))
    else:
        print_list(f"Promoted {candidate.repository}@{digest}", promoted.tags)
