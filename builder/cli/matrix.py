import json
from pathlib import Path

import click

from builder.catalog.images import named_or_own
from builder.cli.output import say
from builder.support.errors import BadInput
from builder.support.files import read_text
from builder.workflows.locks import locked
from builder.workflows.matrix import affected, jobs, within_limit


@click.command("matrix")
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--since", metavar="REF", help="Only the images that the changes since this git ref affect.")
@click.option(
    "--published", type=click.Path(path_type=Path), help="One job for each image that `publish` recorded here."
)
@click.option("--json", is_flag=True, hidden=True, expose_value=False)
def command(names: tuple[str, ...], since: str | None, published: Path | None) -> None:
    """Print a GitHub Actions matrix, with a job for each CUDA stack."""
    if published:
        found = within_limit([_job(path) for path in sorted(published.glob("*.pushed.json"))])
    else:
        locks = {image: locked(image, say) for image in named_or_own(names)}
        found = jobs(affected(locks, since) if since else locks)
    # On one line, as $GITHUB_OUTPUT takes it.
    click.echo(json.dumps({"include": found}))


def _job(path: Path) -> dict[str, str]:
    try:
        record = json.loads(read_text(path))
        return {key: str(record[key]) for key in ("name", "flavor", "repository", "digest")}
    except (ValueError, KeyError, TypeError, RecursionError):
        raise BadInput(f"{path} is not what `builder publish` writes", "Remove it.") from None
