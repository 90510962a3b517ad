"""Chooses among a project's files, and reads what it needs from them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from builder.project.dependencies import NO_PARTS, Dependencies, OptionalParts
from builder.project.extensions.finding import extension_folders
from builder.project.extensions.reading import compiles_at_run_time
from builder.project.fill import fill_in, frameworks_in
from builder.project.imports import imports_in
from builder.project.local.follow import follow_local_paths
from builder.project.notes import NEARLY_ALL
from builder.project.pip.paths import split_extras
from builder.project.python_version import read_python_version
from builder.project.requirements import read_requirements
from builder.project.survey.files import ProjectFile, survey
from builder.project.survey.kinds import Reading, Role, kind_of
from builder.project.survey.merit import merit_of
from builder.support.errors import BadInput

FOR_ITS_CUDA_CODE = "Added to `local` what has CUDA code to compile, though no file installs it: {}."
HAVE_PARTS = (Role.LOCK, Role.MANIFEST)


class NothingFound(BadInput):
    """A folder has no file that lists packages."""


@dataclass
class _Readings:
    """What came of reading several files. One that lists no package and no Python is in neither."""

    found: dict[ProjectFile, Dependencies] = field(default_factory=dict)
    errors: dict[ProjectFile, BadInput] = field(default_factory=dict)

    @classmethod
    def of(cls, files: Sequence[ProjectFile], root: Path, parts: OptionalParts) -> "_Readings":
        readings = cls()
        for file in files:
            try:
                found = file.kind.read(Reading(file.path, root, parts))
            except BadInput as error:
                readings.errors[file] = error
            else:
                if _lists_packages(found) or found.python:
                    readings.found[file] = found
        return readings

    def best_first(self) -> list[Dependencies]:
        files = sorted(self.found, key=lambda file: merit_of(file, self.found[file]), reverse=True)
        return [self.found[file] for file in files]

    def note_errors(self, root: Path, found: Dependencies) -> None:
        for file, error in self.errors.items():
            cause = error.summary.replace(str(file.path), "it")
            found.note_among("Could not read {}.", f"{file.path.relative_to(root)} ({cause})")


def read_project(path: Path, parts: OptionalParts = NO_PARTS) -> Dependencies:
    """Return the dependencies in a file, or in the best of a folder's files."""
    if not os.path.isfile(path) and not os.path.isdir(path):
        raise BadInput(f"there is no file or folder {path}", "Name a project's folder, or its requirements file.")
    root = root_of(path)
    notes: list[str] = []
    files = survey(root, notes)
    guides = [file for file in files if file.kind.role is Role.INSTALL_LINES]
    extensions = extension_folders(root)

    if path.is_file():
        found = _read_named(path, files, parts)
        if not frameworks_in(found):
            of_guides = _Readings.of([file for file in guides if file.path != path], root, parts)
            fill_in(found, of_guides.best_first())
            of_guides.note_errors(root, found)
    else:
        found = _read_folder(root, [file for file in files if file not in guides], guides, parts, notes, extensions)
    read_python_version(root, found)
    _add_cuda_code(root, extensions, found)
    follow_local_paths(found, root)
    if not frameworks_in(found):
        found.in_code = imports_in(root)

    used = {file.resolve() for file in found.files}
    found.files_left = [file.path for file in files if file.path.resolve() not in used]
    return found


def root_of(path: Path) -> Path:
    return path if os.path.isdir(path) else path.parent


def _add_cuda_code(root: Path, extensions: Sequence[str], found: Dependencies) -> None:
    """Add the extensions that a README would have the user build by hand, and nvcc for code that compiles itself."""
    listed = {os.path.normpath(split_extras(folder)[0]) for folder in found.folders}
    for folder in extensions:
        if os.path.normpath(folder) not in listed:
            found.folders.append(folder)
            shown = "the project's own folder" if folder == "." else folder
            found.note_among(FOR_ITS_CUDA_CODE, shown, NEARLY_ALL)
    if not extensions and compiles_at_run_time(root):
        found.needs_nvcc.append(root.resolve().name)
        found.notes.append("The project's code compiles CUDA sources as it runs.")


def _read_named(path: Path, files: Sequence[ProjectFile], parts: OptionalParts) -> Dependencies:
    """Read the file, or the lock that belongs to it."""
    named = ProjectFile(path, path.name.lower(), kind_of(path.name))
    if parts and named.kind.role not in HAVE_PARTS:
        raise BadInput(f"{path} has no extras or groups", "Leave --extra and --group out, or name a file that has.")
    file = next((file for file in files if named.name in file.kind.manifests), named)
    return file.kind.read(Reading(file.path, path.parent, parts))


def _read_folder(
    root: Path,
    lists: Sequence[ProjectFile],
    guides: Sequence[ProjectFile],
    parts: OptionalParts,
    notes: list[str],
    extensions: Sequence[str],
) -> Dependencies:
    """Read the best of the files, and fill it in. The survey's `notes` go with the result or the error."""
    if parts:
        lists = [file for file in lists if file.kind.role in HAVE_PARTS]
    of_lists = _Readings.of(lists, root, parts)
    of_guides = _Readings.of(guides, root, NO_PARTS)
    from_lists = [found for found in of_lists.best_first() if _lists_packages(found)]
    from_guides = of_guides.best_first()
    _raise_if_needed(of_lists.errors, from_lists)

    if parts and not from_lists:
        raise BadInput(f"{root} has no file with extras or groups", "Leave --extra and --group out.")
    candidates = from_lists or [found for found in from_guides if _lists_packages(found)]
    if not candidates and extensions:
        # An extension's build tells the framework.
        manifests = [root / extensions[0] / name for name in ("setup.py", "pyproject.toml")]
        candidates = [Dependencies(files=[next(filter(os.path.isfile, manifests))], folders=list(extensions))]
    if not candidates:
        summary = f"{root} has no lock file, no list of packages and no install line"
        fix = "Name a file that lists its packages, or run `builder add FRAMEWORK==VERSION`."
        raise NothingFound(summary, fix, details=[*notes, *map(str, of_guides.errors.values())])

    best = candidates[0]
    _add_common_list(best, of_lists)
    fill_in(best, [found for found in from_guides if found is not best], is_a_guide=not from_lists)
    best.notes += notes
    of_lists.note_errors(root, best)
    of_guides.note_errors(root, best)
    return best


def _add_common_list(best: Dependencies, readings: _Readings) -> None:
    """Add a requirements.txt that leaves the framework to the chosen file, as to a requirements-gpu.txt."""
    for file, found in readings.found.items():
        is_beside = file.name == "requirements.txt" and kind_of(best.source.name) is file.kind
        if is_beside and not frameworks_in(found):
            read_requirements(file.path, best)


def _raise_if_needed(errors: dict[ProjectFile, BadInput], readable: Sequence[Dependencies]) -> None:
    """Raise the first error of a file that may have decided: a lock, or any file if no other has a framework."""
    for file, error in errors.items():
        if file.kind.role is Role.LOCK:
            error.fix = f"{error.fix} To do without the lock, name another file."
            raise error
        if "/" not in file.name and not any(map(frameworks_in, readable)):
            raise error


def _lists_packages(found: Dependencies) -> bool:
    return bool(found.requirements or found.addresses or found.locked or set(found.folders) - {"."})
