"""requirements.txt, as pip reads it and as `pip freeze` and `conda list --export` write it."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from builder.project.conda.packages import add_conda
from builder.project.conda.spec import COMMENT, is_export
from builder.project.dependencies import ADDRESS, MAX_LENGTH, Dependencies
from builder.project.merge import add_new
from builder.project.pip.indexes import add_index, is_pypi
from builder.project.pip.markers import is_wanted
from builder.project.pip.paths import local_path
from builder.support.errors import BadInput
from builder.support.files import read_text
from builder.support.secrets import without_login, without_secrets

MAX_FILES = 100
OPTION = re.compile(r"(?P<name>--[a-z-]+|-[a-z])[\s=]*(?P<value>.*)", re.IGNORECASE | re.DOTALL)
BEFORE_AN_OPTION = r"\s(?=--?[a-z])"
# Debian's pip lists the first by mistake. The others are the installer itself, or are only for Windows or macOS.
NOT_FOR_AN_IMAGE = r"(pkg[-_]resources|pip|pywin32|pypiwin32|pywinpty|wincertstore|appnope)(?![\w./-])(?!.*;)"
BARE_FOLDER = r"[\w.-]+(\[[^\]]*\])?\s*(;.*)?"
# The hosts of public repositories have closed git's own protocol.
GIT_PROTOCOL = r"(?<![^\s@])git(\+git)?://"
NAMED_LIKE_A_LIST = r"\.(txt|in|pip|lock)$|requirement|constraint|\breqs\b"
NAME_IN_EGG = r"[#&]egg=(?P<name>[\w.\[\],-]+)"
NAME_IN_WHEEL = r"/(?P<name>[\w.]+)-\d[^/]*\.whl"


def read_requirements(path: Path, found: Dependencies | None = None, constraint: bool = False) -> Dependencies:
    """Return the dependencies of a file and of those that it includes, added to `found` if that is given."""
    if found is None:
        found = Dependencies()
    PipLines(found).add_file(path, constraint)
    return found


def add_line(line: str, where: str, folder: Path, found: Dependencies, constraint: bool = False) -> None:
    """Add one line of a requirements file. The files that it includes are looked for in `folder`."""
    PipLines(found).add(line, where, folder, constraint)


@dataclass
class PipLines:
    """Adds lines and files to `found`, and reads no file twice for the same purpose."""

    found: Dependencies
    unwritten: Mapping[Path, str] = field(default_factory=dict)
    """Texts that stand in for those of some files."""
    _read: set[tuple[Path, bool]] = field(default_factory=set)
    """Each file, and whether it was read for constraints."""

    def add_file(self, path: Path, constraint: bool = False) -> None:
        real = path.resolve()
        # A requirement says all that the same line says as a constraint.
        if {(real, False), (real, constraint)} & self._read:
            return
        self._read.add((real, constraint))
        if any(file.resolve() == real for file in self.found.files):
            self._add_again(path, constraint)
            return
        if len(self.found.files) >= MAX_FILES:
            raise BadInput(f"{self.found.source} includes more than {MAX_FILES} files", "Merge some of them.")
        self.found.files.append(path)
        self._add_lines_of(path, constraint)

    def add(self, line: str, where: str, folder: Path, constraint: bool = False) -> None:
        # People write options on a requirement's line, as on pip's command line.
        for part in re.split(BEFORE_AN_OPTION, re.sub(COMMENT, "", line)):
            text = part.strip()
            if len(text) > MAX_LENGTH:
                summary = f"a line is longer than the limit of {MAX_LENGTH} characters"
                raise BadInput(summary, "Write one requirement on each line.", where=where)
            if option := OPTION.fullmatch(text):
                self._add_option(option["name"].lower(), _unquoted(option["value"]), where, folder, constraint)
            elif text:
                _add_package(text, where, folder, self.found, constraint)

    def _add_lines_of(self, path: Path, constraint: bool) -> None:
        lines = list(_logical_lines(self.unwritten.get(path) or read_text(path)))
        from_conda = is_export("\n".join(line for _, line in lines))
        for number, line in lines:
            if from_conda:
                add_conda(line, f"{path}:{number}", self.found)
            else:
                self.add(line, f"{path}:{number}", path.parent, constraint)

    def _add_again(self, path: Path, constraint: bool) -> None:
        """Add what is new in a file that was read before, perhaps only for constraints."""
        again = Dependencies(files=[path])
        PipLines(again, self.unwritten, self._read)._add_lines_of(path, constraint)
        required = set(self.found.requirements)
        again.constraints = [each for each in again.constraints if each not in required]
        add_new(self.found, again)
        self.found.folders += [each for each in again.folders if each not in self.found.folders]

    def _add_option(self, name: str, value: str, where: str, folder: Path, constraint: bool) -> None:
        if name in ("-r", "--requirement"):
            self._include(value, where, folder, constraint)
        elif name in ("-c", "--constraint"):
            self._include(value, where, folder, constraint=True)
        elif name in ("-i", "--index-url", "--extra-index-url"):
            address = re.split(r"\s", value)[0]
            add_index(address, where, self.found)
            if is_pypi(address) or name != "--extra-index-url":
                self.found.only_index = None if is_pypi(address) else without_login(address)
        elif name in ("-f", "--find-links"):
            add_index(value, where, self.found, is_flat=True)
        elif name in ("-e", "--editable"):
            # What is editable is never a package of an index.
            is_folder = re.fullmatch(BARE_FOLDER, value) and not value.startswith(".")
            _add_package(f"./{value}" if is_folder else value, where, folder, self.found, constraint=False)
        elif name != "--hash":
            self.found.note_among("Left out options for which builder's lock has no use: {}.", name[:40])

    def _include(self, name: str, where: str, folder: Path, constraint: bool) -> None:
        path = folder / name.removeprefix("file:").replace("\\", "/")
        if not os.path.isfile(path):
            shown = without_secrets(name)[:100]
            raise BadInput(f"there is no file {shown!r} to include", "Put it there, or remove the line.", where=where)
        if _is_foreign(path, folder):
            summary = f"{name[:100]!r} is in another folder, and is not named like a requirements file"
            raise BadInput(summary, "Have its name end in .txt, or remove the line.", where=where)
        self.add_file(path, constraint)


def _is_foreign(path: Path, folder: Path) -> bool:
    """Return whether the file is outside the folder and may be anything, so that its lines must reach no index."""
    real = Path(os.path.realpath(path))
    is_named_so = re.search(NAMED_LIKE_A_LIST, f"{real.parent.name}/{real.name}", re.IGNORECASE)
    return not is_named_so and not real.is_relative_to(os.path.realpath(folder))


def _add_package(text: str, where: str, folder: Path, found: Dependencies, constraint: bool) -> None:
    # pip takes an empty marker for none.
    text = re.sub(GIT_PROTOCOL, "git+https://", text).removesuffix(";").rstrip()
    package, _, marker = (part.strip() for part in text.partition(";"))
    if re.match(NOT_FOR_AN_IMAGE, text, re.IGNORECASE):
        found.notes.append(f"Left out {text[:80]}: it is not a package that a Linux image installs.")
    elif path := local_path(package, folder):
        if is_wanted(path[:80], marker, where, found):
            found.folders.append(path)
    elif re.fullmatch(ADDRESS, package):
        _add_address(found.without_login(package, where), marker, where, found)
    else:
        found.add(text, where, constraint)


def _add_address(address: str, marker: str, where: str, found: Dependencies) -> None:
    named = re.search(NAME_IN_EGG, address) or re.search(NAME_IN_WHEEL, address)
    if named:
        line = f"{named['name']} @ {re.sub(r'#egg=[^&]*$', '', address)}"
        found.add(f"{line} ; {marker}" if marker else line, where)
    elif is_wanted(address[:100], marker, where, found):
        found.addresses.append(address)


def _unquoted(value: str) -> str:
    """Return an option's value without the quotes around it. A marker at its end keeps its own."""
    return value[1:].removesuffix(value[0]) if value.startswith(("'", '"')) else value


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line with its number. Lines that end in a backslash are joined, under the number of the last."""
    text = text.replace("\xa0", " ").replace("\t", " ").replace("\ufeff", "")
    pending = []
    # The added line ends a last one that has a backslash.
    for number, line in enumerate(f"{text}\n".split("\n"), 1):
        is_comment = line.lstrip().startswith("#")
        if line.rstrip().endswith("\\") and not is_comment:
            pending.append(line.rstrip().removesuffix("\\"))
        else:
            yield number, "".join([*pending, line]).strip()
            pending = []
