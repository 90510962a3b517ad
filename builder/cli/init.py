import shlex
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import click
from packaging.utils import canonicalize_name

from builder.catalog.names import SPEC_FILE
from builder.cli import options
from builder.cli.output import echo, print_json, print_table, say
from builder.needs.frameworks import FRAMEWORKS
from builder.project.dependencies import OptionalParts
from builder.support.words import some_of
from builder.workflows.init.workflow import InitOptions, InitResult, init_project


@click.command("init")
@click.argument("project", metavar="[FILE or FOLDER]", type=click.Path(path_type=Path), default=".")
@click.option("--as-of", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help="By default, that of a last commit.")
@click.option(
    "--framework",
    "only",
    multiple=True,
    type=click.Choice(list(FRAMEWORKS), case_sensitive=False),
    help="Of several, the one for the GPU.",
)
@click.option("--extra", "extras", multiple=True, metavar="NAME", help="Install this extra of the project.")
@click.option(
    "--group", "groups", multiple=True, metavar="NAME", help="Install this dependency group, or pixi environment."
)
@click.option("--lock/--no-lock", default=True, help="--no-lock writes the spec without resolving its packages.")
@click.option(
    "--output", type=click.Path(path_type=Path), help="The spec's path. By default, image.yaml in the project."
)
@click.option("--force", is_flag=True, help="Overwrite it.")
@options.as_json
def command(
    project: Path, as_of: datetime | None, extras: Sequence[str], groups: Sequence[str], as_json: bool, **given: Any
) -> None:
    """Write and lock an image.yaml, from a project's lock file, its dependency files or its install lines."""
    parts = OptionalParts(tuple(map(canonicalize_name, extras)), tuple(map(canonicalize_name, groups)))
    result = init_project(project, InitOptions(as_of=as_of.date() if as_of else None, parts=parts, **given), say)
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
            "notes": _notes(result),
            "as_of": str(plan.as_of) if plan.as_of else None,
            "compiles": result.compiles,
            "locked": result.is_locked,
        }
    )


def _print_as_text(result: InitResult) -> None:
    print_table([["-", note] for note in _notes(result)])
    spec = result.spec_path
    name = shlex.quote(str(spec.parent if spec.name == SPEC_FILE else spec))
    step = f"builder run {name} -- python train.py" if result.is_locked else f"builder lock {name}"
    echo(f"Wrote {_listed(result.written)}. Next: {step}")


def _notes(result: InitResult) -> list[str]:
    about_files = [f"Used {_listed(result.files_used)}."]
    if result.files_left:
        about_files.append(f"Did not use {some_of(map(str, result.files_left))}. Name a file to use it.")
    return about_files + result.plan.notes


def _listed(paths: Sequence[Path]) -> str:
    return ", ".join(dict.fromkeys(map(str, paths)))
