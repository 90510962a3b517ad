from pathlib import Path

import click

from builder.catalog.choices import Flavor, Variant
from builder.cli import options
from builder.cli.output import echo_json
from builder.support.files import write_text
from builder.workflows.sbom import sbom_of
from builder.workflows.targets import TargetRequest


@click.command("sbom")
@click.argument("target")
@options.flavor_or_auto
@options.variant
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Write it to this file.")
@options.always_json
@options.repository
def command(target: str, flavor: Flavor | None, variant: Variant | None, output: Path | None, repository: str) -> None:
    """Print what is in a built image, as CycloneDX. TARGET is a NAME, or a local image."""
    text = sbom_of(TargetRequest(target, None, repository, flavor, variant))
    if output:
        write_text(output, text + "\n")
    else:
        echo_json(text)
