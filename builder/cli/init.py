import shlex
from datetime import datetime
from pathlib import Path

import click

from builder.catalog.names import SPEC_FILE
from builder.cli import options
from builder.cli.output import print_json, print_table, say
from builder.needs.frameworks import FRAMEWORKS
from builder.workflows.init.workflow import InitResult, init_project


@click.command("init")
@click.argument("project", metavar="[FILE or FOLDER]", type=click.Path(path_type=Path), default=".")
@click.option("--as-of", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help="By default, the file's last commit.")
@click.option(
    "--framework",
    "only",
    multiple=True,
    type=click.Choice(list(FRAMEWORKS), case_sensitive=False),
    help="Of several, the one for the GPU.",
)
@click.option(
    "--output", type=click.Path(path_type=Path), help="The spec's path. By default, image.yaml in the project."
)
@click.option("--force", is_flag=True, help="Overwrite it.")
@options.as_json
def command(
    project: Path, as_of: datetime | None, only: tuple[str, ...], output: Path | None, force: bool, as_json: bool
) -> None:
    """Write an image.yaml from a project's requirements.txt, environment.yml, pyproject.toml or Pipfile."""
    day = as_of.date() if as_of else None
    result = init_project(project, say=say, as_of=day, only=only, output=output, force=force)
    if as_json:
        _print_as_json(result)
    else:
        _print_as_text(result)


def _print_as_json(result: InitResult) -> None:
    plan = result.plan
    print_json(
        {
            "path": str(result.spec_path),
            "frameworks": plan.frameworks,
            "python": plan.python,
            "cuda": plan.cuda,
            "notes": plan.notes,
            "as_of": str(plan.as_of),
        }
    )


def _print_as_text(result: InitResult) -> None:
    print_table([["-", note] for note in result.plan.notes])
    written = " and ".join(str(path) for path in result.written)
    spec = result.spec_path
    name = spec.parent if spec.name == SPEC_FILE else spec
    click.echo(f"Wrote {written}. Next: builder run {shlex.quote(str(name))} -- python train.py")
