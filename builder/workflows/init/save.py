"""Writes what `init` has made, and overwrites nothing unasked."""

import os
from dataclasses import dataclass
from pathlib import Path

from builder.catalog.images import ImageDefinition
from builder.catalog.lock import Lock
from builder.catalog.spec import Spec
from builder.render.dockerfile import flavors_of
from builder.render.project import SCRIPTS_FOLDER
from builder.support.document import Document
from builder.support.errors import BadInput
from builder.support.files import write_text
from builder.workflows.init.plan import Plan
from builder.workflows.init.record import Record, record_path
from builder.workflows.init.write import files_of
from builder.workflows.lock_files import save_lock


@dataclass(frozen=True)
class Origin:
    project: Path
    """The folder or the file that the user named."""
    source: Path
    """The file that was read."""
    record: Record


def save_spec(plan: Plan, spec_path: Path, origin: Origin, force: bool) -> list[Path]:
    """Write the spec and the files that it names. Return their paths, the spec's first."""
    project = Path(os.path.relpath(origin.project.resolve(), spec_path.parent.resolve())).as_posix()
    spec, lists = files_of(plan, origin.source, project)
    # Nothing is written that builder would then refuse to read.
    Document(spec_path, spec, fold_case=True).parse(Spec)
    texts = {spec_path: spec} | {spec_path.with_name(name): text for name, text in lists.items()}
    for path in texts:
        refuse_to_overwrite(path, force)
    texts[record_path(spec_path)] = origin.record.text()
    spec_path.parent.mkdir(parents=True, exist_ok=True)
    # The spec comes last, so that it never names a file that is not there.
    for path in reversed(texts):
        write_text(path, texts[path])
    return list(texts)


def save_lock_of(image: ImageDefinition, lock: Lock) -> list[Path]:
    """Save a draft's lock as that of the written spec, which asks for the same but may keep it in other files."""
    added = lock.added.model_copy(update={"requested": image.asked.listing()}) if lock.added else None
    save_lock(image, lock.model_copy(update={"spec": image.spec_as_locked, "added": added}))
    return [image.lock_path, *map(image.dockerfile_path, flavors_of(lock)), image.path.with_name(SCRIPTS_FOLDER)]


def refuse_to_overwrite(path: Path, force: bool) -> None:
    is_taken = path.exists() or path.is_symlink()
    if is_taken and not force:
        raise BadInput(f"{path} is already there", "Use --force to overwrite it, or --output for another path.")
