from pathlib import Path
from typing import Any

import click

from builder.catalog.choices import Variant
from builder.cli import options
from builder.cli.output import echo, gigabytes, print_json, say
from builder.cli.report_table import print_report
from builder.host.state import short_id
from builder.support.errors import StepFailed
from builder.workflows.build import BuildOptions, Built, build


@click.command("build")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@options.flavor_or_auto
@options.variant
@options.pull
@click.option("--test/--no-test", default=True, help="--no-test tags the image unchecked.")
@click.option("--cache/--no-cache", default=True, help="--no-cache builds every layer anew.")
@click.option("--network", help="The engine's network to build on. By default, one that has a way out.")
@options.cache_from
@options.cache_to
@click.option(
    "--sif", type=click.Path(dir_okay=False, path_type=Path), help="Also write the image to this file, for Apptainer."
)
@options.timeout
@options.backend
@options.repository
@options.locked
@options.as_json
def command(names: tuple[str, ...], variant: Variant | None, locked: bool, as_json: bool, **chosen: Any) -> int:
    """Build images, check them, and tag those that pass."""
    results = []
    how = BuildOptions(**chosen)
    for built in build(names, variant, how, locked, say):
        results.append(built)
        if not as_json:
            _print(built, how.sif)
        if not built.tag:
            look_inside = f"docker run -it --rm {short_id(built.image.id)}"
            say(f"{built.name} failed its checks and has no tag. Look inside: {look_inside}")
    if as_json:
        print_json([_as_json(built) for built in results])
    return 0 if all(built.tag for built in results) else StepFailed.exit_status


def _print(built: Built, sif: Path | None) -> None:
    if built.report:
        print_report(built.report)
    if built.tag:
        line = f"Built {built.tag}, {gigabytes(built.image.size)}"
        echo(line if built.report else f"{line}, unchecked")
    if built.tag and sif:
        echo(f"Wrote {sif}, {gigabytes(sif.stat().st_size)}. Check it on the cluster: builder test {sif}")


def _as_json(built: Built) -> dict[str, Any]:
    return {
        "name": built.name,
        "flavor": built.flavor,
        "variant": built.variant,
        "tag": built.tag,
        "size": built.image.size,
        "id": built.image.id,
        "log": str(built.log),
        "report": built.report.as_json() if built.report else None,
    }
