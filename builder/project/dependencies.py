"""What a project asks for, whichever kind of file says it."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from builder.needs.frameworks import FRAMEWORKS
from builder.needs.frameworks.names import framework_named
from builder.project.local_package import LocalPackage
from builder.project.notes import A_FEW, NEARLY_ALL, Tally
from builder.project.pythons import PYTHONS, admits, can_hold, pythons_within
from builder.support.errors import BadInput
from builder.support.secrets import credential_in, without_login, without_secrets

MAX_LENGTH = 1000
# The parser of markers recurses at each.
MAX_PARENTHESES = 20
MAX_REQUIREMENTS = 2000
# pip takes these with no name.
ADDRESS = r"(git\+)?(https?|ssh)://[^\s;'\"]+"
# `pip freeze` lists a package by the place where conda built it, or where an old Poetry kept its download.
LEFT_BY_AN_INSTALLER = (
    r"^file:///(tmp/build|opt/conda|home/conda)/|/(croots?|conda-bld|pypoetry/(Cache/)?artifacts)/|_\d{10,13}/work\b"
)
OUT_OF_REACH = (
    "Left out {}: the address is neither within the project nor one that builder can fetch. "
    "Move the package inside, or add it to `pip`."
)
WHERE_TO_PUT_IT = (
    "Take it out, and put it in ~/.netrc, as `machine HOST login NAME password TOKEN`. "
    "If the server takes it only in the address, download the file into the project and name that."
)
PIN_WITH_ONE_SIGN = r"(?P<name>[\w.-]{1,50})\s*=\s*(?P<version>\d[\w.+!*]{0,30})(=[\w.+]+)?"


@dataclass(frozen=True)
class Alternatives:
    """Ranges of which any would do. pip cannot say that, so the requirement has the last until one is chosen."""

    name: str
    ranges: tuple[SpecifierSet, ...]

    def belong_to(self, requirement: Requirement) -> bool:
        return requirement.name == self.name and requirement.specifier == self.ranges[-1]


@dataclass(frozen=True)
class OptionalParts:
    """Extras and groups, by their canonical names. Pixi's environments and Pipenv's categories count as groups."""

    extras: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.extras or self.groups)


NO_PARTS = OptionalParts()


@dataclass
class Dependencies:
    requirements: list[Requirement] = field(default_factory=list)
    addresses: list[str] = field(default_factory=list)
    """Repositories and archives that are given without a package's name."""
    constraints: list[Requirement] = field(default_factory=list)
    overrides: list[Requirement] = field(default_factory=list)
    """They replace whatever any package asks of the same name."""
    later: list[Requirement] = field(default_factory=list)
    """Constraints on the packages that may be later than the spec's date."""
    locked: list[Requirement] = field(default_factory=list)
    """A lock file's pins. They decide the version of what is installed, and install nothing themselves."""
    locked_files: dict[str, list[str]] = field(default_factory=dict)
    """By package, the names or addresses of its files for Linux, as far as the lock file lists them."""
    lock_file: Path | None = None
    last_upload: date | None = None
    """That of the newest locked package, if the lock file tells."""
    parts: OptionalParts = NO_PARTS
    """Those that were taken, at the user's word or for having the framework."""
    alternatives: list[Alternatives] = field(default_factory=list)
    indexes: list[str] = field(default_factory=list)
    link_pages: list[str] = field(default_factory=list)
    only_index: str | None = None
    """The one that a requirements file puts in the place of PyPI, unless it then adds PyPI again."""
    python: SpecifierSet = field(default_factory=SpecifierSet)
    cuda: str | None = None
    from_conda: set[str] = field(default_factory=set)
    """Names that may mean another package, or none, on PyPI."""
    system: list[str] = field(default_factory=list)
    """Packages from apt."""
    folders: list[str] = field(default_factory=list)
    """Local paths that the project installs, such as its own, from its folder. One may end in extras: .[gpu]."""
    local: list[LocalPackage] = field(default_factory=list)
    """The packages in those paths, once they have been read."""
    needs_nvcc: list[str] = field(default_factory=list)
    """What wants nvcc in the finished image: conda's packages of it, or the project if it compiles as it runs."""
    imported: set[str] = field(default_factory=set)
    """The modules that a notebook imports. Its host may have had them without an install line."""
    in_code: Counter[str] = field(default_factory=Counter)
    """How many Python files import each module. They are read only if the project names no framework."""
    notes: list[str] = field(default_factory=list)
    """One for everything that is changed or left out."""
    files: list[Path] = field(default_factory=list)
    """The file that was read, and then those that it includes."""
    files_left: list[Path] = field(default_factory=list)
    """The project's other files that may say what it needs."""
    _tallies: dict[str, Tally] = field(default_factory=dict, compare=False, repr=False)

    @property
    def source(self) -> Path:
        return self.files[0]

    @property
    def wants_nvcc_kept(self) -> bool:
        """A project that has an extension asks for nvcc to build that, and its stage has one."""
        return bool(self.needs_nvcc) and not any(package.build for package in self.local)

    @property
    def pythons(self) -> list[str]:
        """Those that the project allows, or all if it allows none that an image can have."""
        return pythons_within(self.python) or list(PYTHONS)

    def add(self, text: str, where: str, constraint: bool = False) -> None:
        """Add a requirement in pip's form, unless it is for another platform."""
        requirement = parse_requirement(self.without_login(text, where), where)
        check_requirement_count(len(self.requirements) + len(self.constraints) + 1, where)
        if not can_hold(requirement.marker):
            self.notes.append(f"Left out {requirement}: it is not for Linux with Python 3.7 or later.")
            return
        if requirement.url and not re.fullmatch(ADDRESS, requirement.url):
            if not _is_published(requirement):
                self.note_among(OUT_OF_REACH, requirement.name, NEARLY_ALL)
                return
            self.notes.append(f"Unpinned {requirement.name}: it points at a file on someone's own machine.")
            requirement.url = None
            self.from_conda.add(requirement.name)
        if constraint:
            self.constraints.append(requirement)
        else:
            self.requirements.append(requirement)

    def note_among(self, sentence: str, thing: str, most_named: int = A_FEW) -> None:
        """Add the thing to the one note of this sentence, which has {} for the things and may have {file}."""
        if "{file}" in sentence:
            sentence = sentence.replace("{file}", self.source.name)
        self._tallies.setdefault(sentence, Tally(sentence, most_named)).add(thing, self.notes)

    def allows(self, python: str) -> bool:
        """Return whether the project runs on any patch release of this Python."""
        return admits(self.python, python)

    def listing(self) -> tuple[str, ...]:
        """Return all that decides a resolution, less the indexes."""
        requirements = [str(each) for each in self.requirements]
        constraints = [f"-c {each}" for each in self.constraints]
        overrides = [f"--override {each}" for each in self.overrides]
        local = [f"-e {each.model_dump_json(exclude_defaults=True)}" for each in self.local]
        return (*requirements, *self.addresses, *constraints, *overrides, *local)

    def without_login(self, text: str, where: str) -> str:
        """Return the text with no login in its addresses, with a note if it had one. Refuse other credentials."""
        cleaned = without_login(text)
        refuse_credentials(cleaned, where)
        if cleaned != text:
            self.notes.append(f"Took the login out of the address at {where}. Put it in ~/.netrc.")
        return cleaned


def refuse_credentials(text: str, where: str, is_cautious: bool = True) -> None:
    """Raise if an address in the text holds one. It would be stored in the lock, the Dockerfiles and the image."""
    if credential := credential_in(text, is_cautious):
        summary = f"an address holds {credential}, which would reach the lock and the image"
        raise BadInput(summary, WHERE_TO_PUT_IT, where=where, code="credential-in-address")


def parse_requirement(text: str, where: str) -> Requirement:
    """Return the requirement, with its name in the canonical form."""
    if len(text) > MAX_LENGTH or text.count("(") > MAX_PARENTHESES or not text.isprintable():
        raise _not_a_requirement(text, where)
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        raise _not_a_requirement(text, where) from None
    requirement.name = canonicalize_name(requirement.name)
    return requirement


def _is_published(requirement: Requirement) -> bool:
    """Return whether an index has the package that a local address stands for, and not a stranger's of its name."""
    is_a_frameworks = any(requirement.name in framework.family for framework in FRAMEWORKS.values())
    is_left_over = re.search(LEFT_BY_AN_INSTALLER, requirement.url or "")
    return bool(is_left_over or is_a_frameworks or framework_named(requirement.name))


def _not_a_requirement(text: str, where: str) -> BadInput:
    fix = "Write it as pip takes it, such as `numpy==1.23.5`."
    if pin := re.fullmatch(PIN_WITH_ONE_SIGN, text):
        fix = f"pip pins with two signs. Write `{pin['name']}=={pin['version']}`."
    return BadInput(
        f"{without_secrets(without_login(text[:MAX_LENGTH]))[:80]!r} is not a requirement", fix, where=where
    )


def check_requirement_count(count: int, where: str | Path | None = None) -> None:
    if count > MAX_REQUIREMENTS:
        raise BadInput(f"more than {MAX_REQUIREMENTS} requirements", "Check that this is the right file.", where=where)


def package_of(line: str) -> str | None:
    """Return the canonical name with which a requirement's line begins."""
    name = re.match(r"\w[\w.-]*", line.strip())
    return canonicalize_name(name[0]) if name else None
