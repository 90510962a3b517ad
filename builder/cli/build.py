from pathlib import Path
from typing import Any

import click

from builder.catalog.choices import Variant
from builder.catalog.images import ImageDefinition, find
from builder.catalog.lock import Lock
from builder.cli import options
from builder.cli.output import print_json, say
from builder.cli.report_table import print_report
from builder.engine.connection import Engine, connect
from builder.host.logs import open_progress
from builder.host.network import NetworkSettings
from builder.support.errors import BuilderError, StepFailed
from builder.workflows import build as pipeline
from builder.workflows.build import BuildOptions, Built
from builder.workflows.locks import locked


@click.command("build")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@options.flavor_or_auto
@options.variant
@click.option("--pull/--no-pull", default=True, help="--no-pull contacts no container registry.")
@click.option("--test/--no-test", default=True, help="--no-test tags the image unchecked.")
@click.option("--cache/--no-cache", default=True, help="--no-cache builds every layer anew.")
@click.option("--network", help="The engine's network to build on. By default, one that has a way out.")
@options.backend
@options.repository
@options.as_json
def command(names: tuple[str, ...], variant: Variant, as_json: bool, **chosen: Any) -> int:
    """Build images, check them, and tag those that pass."""
    locks = {image: locked(image, say, variant) for image in find(names)}
    results = []
    with connect() as engine:
        for image, lock in locks.items():
            built, log = build_with_progress(engine, image, lock, pipeline.BuildOptions(**chosen))
            entry = {
                "name": image.name,
                "flavor": built.flavor,
                "variant": variant,
                "tag": built.tag,
                "size": built.size,
                "id": built.id,
            }
            results.append(entry | {"log": str(log), "report": built.report and built.report.as_json()})
            if built.report and not as_json:
                print_report(built.report)
            if not built.tag:
                say(f"{image.name} failed its checks and has no tag. Look inside: docker run -it --rm {built.id[7:19]}")
            elif not as_json:
                click.echo(f"Built {built.tag}, {built.size / 1e9:.2f} GB{'' if built.report else ', unchecked'}")
    if as_json:
        print_json(results)
    return 0 if all(result["tag"] for result in results) else StepFailed.exit_status


def build_with_progress(engine: Engine, image: ImageDefinition, lock: Lock, chosen: BuildOptions) -> tuple[Built, Path]:
    """Also returns the path of the full log."""
    network = NetworkSettings.of_host().with_indexes(image.asked.indexes)
    progress = open_progress(image.name)
    say(f"Building {image.name}; the full log is {progress.log_path}")
    try:
        with progress:
            return pipeline.build(engine, image, lock, chosen, network, progress), progress.log_path
    except BuilderError as error:
        error.log = progress.log_path
        raise
