import json
from dataclasses import asdict
from pathlib import Path

import click

from builder.catalog.choices import Backend, Flavor
from builder.catalog.images import find
from builder.cli import options
from builder.cli.build import build_with_progress
from builder.cli.output import print_json, say
from builder.engine.connection import connect
from builder.host.logs import open_progress
from builder.host.repository import require_registry
from builder.suites.targets import InImage
from builder.support.errors import StepFailed
from builder.support.files import write_text
from builder.workflows import build as pipeline
from builder.workflows import sweep
from builder.workflows.locks import locked
from builder.workflows.sbom import sbom
from builder.workflows.transfer import checked_build, publish


@click.command("publish")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@options.registry
@options.flavor
@options.mark
@click.option(
    "--output", type=click.Path(file_okay=False, path_type=Path), required=True, help="For SBOMs and records."
)
@click.option("--pull/--no-pull", default=True, help="--no-pull fetches no base image.")
@options.backend
@options.as_json
def command(
    names: tuple[str, ...],
    registry: str | None,
    flavor: Flavor,
    mark: str | None,
    output: Path,
    pull: bool,
    backend: Backend | None,
    as_json: bool,
) -> int:
    """Build, check, list, push and remove each image, keeping two on the disk at most."""
    registry = require_registry(registry)
    locks = sweep.in_layer_order({image: locked(image, say) for image in find(names)}, flavor)
    chosen = pipeline.BuildOptions(sweep.REPOSITORY, flavor, pull, backend)
    output.mkdir(parents=True, exist_ok=True)
    results = []
    with connect() as engine:
        turns = sweep.build_in_turn(
            engine, locks, flavor, lambda one, lock: build_with_progress(engine, one, lock, chosen)[0]
        )
        for image, _, checks in turns:
            if failed := [f"{check.id}: {check.detail}" for check in checks if check.status == "failed"]:
                say("\n  ".join([f"{image.name} is not published", *failed]))
                continue
            built = checked_build(engine, image, locks[image], [flavor], sweep.REPOSITORY)
            write_text(output / f"{image.name}.cdx.json", sbom(image.tag(registry, flavor), InImage(engine, built[1])))
            with open_progress(image.name) as progress:
                results.append(asdict(publish(engine, image, locks[image], built, registry, mark, progress)))
            write_text(output / f"{image.name}.pushed.json", json.dumps({"format": 1} | results[-1], indent=2))
            click.echo(f"Pushed {results[-1]['tags'][-1]}", err=as_json)
    if as_json:
        print_json(results)
    return 0 if len(results) == len(locks) else StepFailed.exit_status
