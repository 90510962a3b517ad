from pathlib import Path

import click

from builder.catalog.choices import Flavor, Variant
from builder.cli import options
from builder.cli.output import echo, say
from builder.workflows.render import check_stored, render, render_into


@click.command("render")
@click.argument("name", required=False)
@click.option(
    "--flavor",
    type=options.FLAVOR,
    default="nvidia",
    show_default=True,
    callback=options.none_unless_given,
    help="The Dockerfile's flavor. A spec may set another default.",
)
@options.variant
@click.option("--check", is_flag=True, help="Fail if a stored Dockerfile or lock is stale. With no NAME, check all.")
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write the Dockerfile and its scripts to this new folder, ready for `docker build`.",
)
@options.locked
def command(
    name: str | None, flavor: Flavor | None, variant: Variant | None, check: bool, output: Path | None, locked: bool
) -> None:
    """Print an image's Dockerfile."""
    if check:
        count = check_stored([name] if name else [], say)
        echo(f"{count} Dockerfiles are up to date")
    elif not name:
        raise click.UsageError("Give a NAME, or --check.")
    elif output:
        echo(str(render_into(output, name, flavor, variant, locked, say)))
    else:
        click.echo(render(name, flavor, variant, locked, say), nl=False)
