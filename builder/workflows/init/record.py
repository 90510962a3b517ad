"""Remembers what a project asked for when its spec was last written, so that a change can be told from an edit."""

import os
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from builder.catalog.images import ImageDefinition
from builder.catalog.lock import load
from builder.needs.frameworks.names import framework_named
from builder.project.dependencies import Dependencies, OptionalParts, package_of
from builder.project.find import NothingFound, read_project, root_of
from builder.support.errors import BadInput
from builder.support.fields import Format, Frozen
from builder.support.secrets import without_secrets
from builder.workflows import Say
from builder.workflows.init.names import mend_names
from builder.workflows.init.own_packages import local_paths
from builder.workflows.init.pins import take_pins
from builder.workflows.init.write import LEFT_OUT

Lines = tuple[str, ...]


class Asked(Frozen):
    """What the project's files say, before `init` has chosen or mended anything. The keys are the spec's."""

    python: str = ""
    cuda: str | None = None
    indexes: Lines = ()
    find_links: Lines = ()
    apt: Lines = ()
    pip: Lines = ()
    constraints: Lines = ()
    overrides: Lines = ()
    local: Lines = ()

    @classmethod
    def of(cls, found: Dependencies, project: Path, spec_folder: Path) -> "Asked":
        """Each list is sorted, since the order of a project's lines decides nothing."""
        found = deepcopy(found)
        mend_names(found)
        take_pins(found)
        lists: dict[str, Sequence[object]] = {
            "indexes": found.indexes,
            "find_links": found.link_pages,
            "apt": found.system,
            "pip": [*found.requirements, *found.addresses],
            "constraints": found.constraints,
            "overrides": found.overrides,
            "local": local_paths(found, root_of(project), spec_folder),
        }
        in_order = {key: tuple(sorted({str(line) for line in lines})) for key, lines in lists.items()}
        return cls(python=str(found.python), cuda=found.cuda, **in_order)


class Record(Frozen):
    format: Format
    extras: Lines = ()
    groups: Lines = ()
    frameworks: Lines = ()
    """These three are the options that `init` was given."""
    asked: Asked
    left_out: Lines = ()
    """The notes on the project's lines that have no place in a spec."""

    def text(self) -> str:
        return self.model_dump_json(indent=2, exclude_defaults=True) + "\n"


@dataclass(frozen=True)
class Change:
    before: Asked
    record: Record
    """That of the project as it is now."""
    found: Dependencies

    def as_error(self, image: ImageDefinition) -> BadInput:
        summary = f"{image.path} is older than {self.found.source}, which it follows"
        return BadInput(summary, f"Run `builder lock {image.path}`.", code="stale-lock")


def record_path(spec: Path) -> Path:
    return spec.with_suffix(".project.json")


def left_out_notes(found: Dependencies) -> Lines:
    return tuple(without_secrets(note) for note in found.notes if note.startswith("Left out"))


def change_of(image: ImageDefinition, say: Say) -> Change | None:
    """Read the project again. Return None if it asks for the same as before, or is not there."""
    project = image.path.parent / str(image.spec.project)
    path = record_path(image.path)
    earlier = load(path, Record) if path.exists() else None
    options = earlier or Record(format=1, asked=Asked())
    try:
        found = read_project(project, OptionalParts(options.extras, options.groups))
    except BadInput as error:
        if _is_absent(project, error):
            say(f"{image.path} is taken as it is, since it has no project to follow: {error.summary}.")
            return None
        error.fix = f"{error.fix} To follow the project no more, remove `project` from {image.path}."
        raise

    asked = Asked.of(found, project, image.path.parent)
    record = options.model_copy(update={"asked": asked, "left_out": left_out_notes(found)})
    for note in record.left_out:
        if note not in options.left_out:
            say(note)
    if earlier and earlier.asked == asked:
        return None
    return Change(earlier.asked if earlier else _known_to(image, asked), record, found)


def _is_absent(project: Path, error: BadInput) -> bool:
    """A spec may have been copied to a server by itself."""
    return not os.path.exists(project) or (isinstance(error, NothingFound) and not error.details)


def _known_to(image: ImageDefinition, asked: Asked) -> Asked:
    """For a spec with no record, only the packages that it mentions nowhere are new."""
    left_out = [line.removeprefix(LEFT_OUT) for line in image.document.text.splitlines() if line.startswith(LEFT_OUT)]
    mentioned = {package_of(line) for line in [*image.asked.listing(), *left_out]}
    known = [line for line in asked.pip if package_of(line) in mentioned or framework_named(package_of(line) or "")]
    return asked.model_copy(update={"pip": tuple(known)})
