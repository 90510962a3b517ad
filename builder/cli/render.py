from pathlib import Path

import click

from builder.catalog.choices import FLAVORS, Flavor, Variant
from builder.catalog.images import ImageDefinition, find_one, named_or_all
from builder.cli import options
from builder.cli.output import say
from builder.render.context import Context, context
from builder.render.dockerfile import dockerfile
from builder.support.errors import BadInput, StepFailed
from builder.support.files import write_tree
from builder.workflows.locks import locked, stale_files


@click.command("render")
@click.argument("name", required=False)
@click.option("--flavor", type=click.Choice(FLAVORS, case_sensitive=False), default="nvidia", show_default=True)
@options.variant
@click.option("--check", is_flag=True, help="Fail if a stored Dockerfile or lock is stale. With no NAME, check all.")
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write the Dockerfile and its scripts to this new folder, ready for `docker build`.",
)
def command(name: str | None, flavor: Flavor, variant: Variant, check: bool, output: Path | None) -> None:
    """Print an image's Dockerfile."""
    if check:
        _check(named_or_all([name] if name else []))
        return
    if not name:
        raise click.UsageError("Give a NAME, or --check.")
    image = find_one(name)
    lock = locked(image, say, variant)
    if output:
        _write(context(image, lock, flavor), output)
    else:
        click.echo(dockerfile(image.name, lock, flavor, image.asked.indexes), nl=False)


def _check(images: list[ImageDefinition]) -> None:
    if stale := [str(path) for image in images for path in stale_files(image)]:
        raise StepFailed("these files are stale or missing", "`builder lock NAME` writes them again.", details=stale)
    click.echo(f"{len(images) * len(FLAVORS)} Dockerfiles are up to date")


def _write(files: Context, folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise BadInput(f"{folder} is not empty", "Name a new or empty folder.")
    write_tree(files, folder)
    click.echo(folder / "Dockerfile")
