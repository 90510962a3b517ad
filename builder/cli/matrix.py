import json
from pathlib import Path

import click

from builder.cli import options
from builder.cli.output import echo_json, say
from builder.workflows.matrix import build_jobs, published_jobs


@click.command("matrix")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--since", metavar="REF", help="Take only the images that the changes since this git ref affect.")
@click.option(
    "--published", type=click.Path(path_type=Path), help="Give a job for each image that `publish` recorded here."
)
@options.locked
@options.always_json
def command(names: tuple[str, ...], since: str | None, published: Path | None, locked: bool) -> None:
    """Print a GitHub Actions matrix, with a job for each CUDA stack."""
    jobs = published_jobs(published) if published else build_jobs(names, since, locked, say)
    # On one line, as $GITHUB_OUTPUT takes it.
    echo_json(json.dumps({"include": jobs}))
