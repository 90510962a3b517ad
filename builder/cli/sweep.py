import click

from builder.catalog.choices import FLAVORS, Backend, Flavor
from builder.catalog.images import named_or_all
from builder.cli import options
from builder.cli.build import build_with_progress
from builder.cli.output import print_json, say
from builder.engine.connection import connect
from builder.support.errors import StepFailed
from builder.workflows import build as pipeline
from builder.workflows import sweep
from builder.workflows.locks import locked


@click.command("sweep")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--flavor", type=click.Choice(FLAVORS, case_sensitive=False), default="portable", show_default=True)
@click.option("--pull/--no-pull", default=True, help="--no-pull contacts no container registry.")
@click.option("--again", is_flag=True, help="Also build the images that are already proven.")
@options.backend
@options.as_json
def command(
    names: tuple[str, ...], flavor: Flavor, pull: bool, again: bool, backend: Backend | None, as_json: bool
) -> int:
    """Build, check and remove each image, and store its report. Run it again to resume."""
    locks = {image: locked(image, say) for image in named_or_all(names)}
    todo = sweep.pending(locks, flavor, again)
    say(f"{len(todo)} to build; {len(locks) - len(todo)} already proven")
    failures: dict[str, list[str]] = {image.name: [] for image in locks}
    if todo:
        chosen = pipeline.BuildOptions(sweep.REPOSITORY, flavor, pull, backend, recheck=True)
        with connect() as engine:
            swept = sweep.sweep(
                engine, todo, flavor, lambda image, lock: build_with_progress(engine, image, lock, chosen)[0]
            )
            for number, proof in enumerate(swept, 1):
                failed = [f"{check.id}: {check.detail}" for check in proof.checks if check.status == "failed"]
                failures[proof.name] = failed
                line = f"[{number}/{len(todo)}] {proof.name} {'FAILED' if failed else 'passed'}"
                click.echo("\n  ".join([line, *failed]), err=as_json)
    if as_json:
        print_json([{"name": name, "passed": not failed, "failures": failed} for name, failed in failures.items()])
    else:
        click.echo(f"{sum(not failed for failed in failures.values())} of {len(locks)} proven in the {flavor} flavor")
    return StepFailed.exit_status if any(failures.values()) else 0
