import shlex
from datetime import datetime
from pathlib import Path

import click

from builder.catalog.names import SPEC_FILE
from builder.catalog.spec import Spec
from builder.cli import options
from builder.cli.output import print_json, print_table, say
from builder.host.network import NetworkSettings
from builder.lock.conflict import SpecConflict
from builder.lock.index import open_index
from builder.needs.frameworks import FRAMEWORKS
from builder.project.find import read_project
from builder.support.document import Document
from builder.support.errors import BadInput
from builder.support.files import write_text
from builder.workflows.init.history import History
from builder.workflows.init.plan import plan
from builder.workflows.init.write import files_of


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
    found = read_project(project)
    target = output or (project if project.is_dir() else project.parent)
    path = target / SPEC_FILE if target.is_dir() or not target.suffix else target
    _refuse_to_overwrite(path, force)
    say(f"Reading {found.files[0]}")
    try:
        with open_index(NetworkSettings.of_host()) as index:
            chosen = plan(found, as_of.date() if as_of else None, only, History(index))
    except SpecConflict as impossible:
        raise BadInput(impossible.summary, impossible.reason, where=str(found.files[0])) from None

    files = {path.with_name(name) if name else path: text for name, text in files_of(chosen, found.files[0]).items()}
    Document(path, files[path], fold_case=True).parse(Spec)
    for each in files:
        _refuse_to_overwrite(each, force)
    path.parent.mkdir(parents=True, exist_ok=True)
    for each, text in files.items():
        write_text(each, text)
    if as_json:
        keys = {"frameworks": chosen.frameworks, "python": chosen.python, "cuda": chosen.cuda, "notes": chosen.notes}
        print_json({"path": str(path), **keys, "as_of": str(chosen.as_of)})
        return
    print_table([["-", note] for note in chosen.notes])
    name = shlex.quote(str(path.parent if path.name == SPEC_FILE else path))
    click.echo(f"Wrote {' and '.join(map(str, reversed(files)))}. Next: builder run {name} -- python train.py")


def _refuse_to_overwrite(path: Path, force: bool) -> None:
    if (path.exists() or path.is_symlink()) and not force:
        raise BadInput(f"{path} is already there", "Use --force to overwrite it, or --output for another path.")
