"""`builder init`: reads a project, plans its image and writes the spec."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from builder.catalog.names import SPEC_FILE
from builder.catalog.spec import Spec
from builder.host.network import NetworkSettings
from builder.lock.conflict import SpecConflict
from builder.lock.index import open_index
from builder.project.dependencies import Dependencies
from builder.project.find import read_project
from builder.support.document import Document
from builder.support.errors import BadInput
from builder.support.files import write_text
from builder.workflows.init.history import History
from builder.workflows.init.plan import Plan, make_plan
from builder.workflows.init.write import REQUIREMENTS_FILE, InitFiles, files_of


@dataclass(frozen=True)
class InitResult:
    plan: Plan
    spec_path: Path
    written: list[Path]
    """The spec, and then its requirements file if it has one."""


def init_project(
    project: Path,
    *,
    say: Callable[[str], None],
    as_of: date | None = None,
    only: Sequence[str] = (),
    output: Path | None = None,
    force: bool = False,
) -> InitResult:
    """Write the spec for a project's folder or dependency file. `only` names the frameworks for the GPU."""
    found = read_project(project)
    spec_path = _spec_path(project, output)
    # Before the index is asked, which takes a while.
    _refuse_to_overwrite(spec_path, force)
    say(f"Reading {found.source}")
    plan = _plan(found, as_of, only)
    files = files_of(plan, found.source)
    # Nothing is written that builder would then refuse to read.
    Document(spec_path, files.spec, fold_case=True).parse(Spec)
    return InitResult(plan, spec_path, written=_write(files, spec_path, force))


def _spec_path(project: Path, output: Path | None) -> Path:
    if output:
        target = output
    elif project.is_dir():
        target = project
    else:
        target = project.parent
    is_folder = target.is_dir() or not target.suffix
    return target / SPEC_FILE if is_folder else target


def _plan(found: Dependencies, as_of: date | None, only: Sequence[str]) -> Plan:
    try:
        with open_index(NetworkSettings.of_host()) as index:
            return make_plan(found, as_of, only, History(index))
    except SpecConflict as conflict:
        raise BadInput(conflict.summary, conflict.reason, where=found.source) from None


def _write(files: InitFiles, spec_path: Path, force: bool) -> list[Path]:
    texts = {spec_path: files.spec}
    if files.requirements:
        texts[spec_path.with_name(REQUIREMENTS_FILE)] = files.requirements
    for path in texts:
        _refuse_to_overwrite(path, force)
    spec_path.parent.mkdir(parents=True, exist_ok=True)
    # The spec comes last, so that it never names a file that is not there.
    for path in reversed(texts):
        write_text(path, texts[path])
    return list(texts)


def _refuse_to_overwrite(path: Path, force: bool) -> None:
    is_taken = path.exists() or path.is_symlink()
    if is_taken and not force:
        raise BadInput(f"{path} is already there", "Use --force to overwrite it, or --output for another path.")
