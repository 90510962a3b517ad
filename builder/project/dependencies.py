"""What a project asks for, whichever kind of file says it."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from packaging.markers import Marker
from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from builder.support.errors import BadInput
from builder.support.secrets import LOGIN, without_login

MAX_LENGTH = 1000
MAX_REQUIREMENTS = 2000
LINUX = {
    "os_name": "posix", "sys_platform": "linux", "platform_system": "Linux", "platform_machine": "x86_64",
    "implementation_name": "cpython", "platform_python_implementation": "CPython", "extra": "",
    "platform_release": "5.15.0", "platform_version": "",
}  # fmt: skip
PYTHONS = tuple(f"3.{minor}" for minor in range(7, 17))
# pip takes these with no name.
ADDRESS = r"(git\+)?(https?|ssh)://[^\s;'\"]+"


@dataclass
class Dependencies:
    requirements: list[Requirement] = field(default_factory=list)
    addresses: list[str] = field(default_factory=list)
    """Repositories and archives that are given without a package's name."""
    constraints: list[Requirement] = field(default_factory=list)
    indexes: list[str] = field(default_factory=list)
    link_pages: list[str] = field(default_factory=list)
    python: SpecifierSet = field(default_factory=SpecifierSet)
    cuda: str | None = None
    from_conda: set[str] = field(default_factory=set)
    """Names that may mean another package, or none, on PyPI."""
    system: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)
    """Of the project itself, which it installs from there."""
    notes: list[str] = field(default_factory=list)
    """One for everything that is changed or left out."""
    files: list[Path] = field(default_factory=list)

    def add(self, text: str, where: str, constraint: bool = False) -> None:
        requirement = parse_requirement(self.without_login(text, where), where)
        if len(self.requirements) + len(self.constraints) >= MAX_REQUIREMENTS:
            raise BadInput(
                f"more than {MAX_REQUIREMENTS} requirements", "Check that this is the right file.", where=where
            )
        if requirement.marker and not any(holds(requirement.marker, python) for python in PYTHONS):
            self.notes.append(f"Left out {requirement}: it is not for Linux with Python 3.7 or later.")
            return
        if requirement.url and not re.fullmatch(ADDRESS, requirement.url):
            self.notes.append(f"Unpinned {requirement.name}: it points at a file on someone's own machine.")
            requirement.url = None
            # Such a line is how `pip freeze` lists what conda installed.
            self.from_conda.add(requirement.name)
        (self.constraints if constraint else self.requirements).append(requirement)

    def allows(self, python: str) -> bool:
        """Whether any patch release of it would do."""
        return any(self.python.contains(f"{python}.{patch}") for patch in range(30))

    def listing(self) -> tuple[str, ...]:
        """All that decides a resolution, less the indexes."""
        return (*map(str, self.requirements), *self.addresses, *(f"-c {each}" for each in self.constraints))

    def without_login(self, text: str, where: str) -> str:
        if re.search(LOGIN, text):
            self.notes.append(f"Took the login out of the address at {where}. Put it in ~/.netrc.")
        return without_login(text)


def parse_requirement(text: str, where: str) -> Requirement:
    try:
        if len(text) > MAX_LENGTH or text.count("(") > 20 or not text.isprintable():
            raise InvalidRequirement
        requirement = Requirement(text)
    except InvalidRequirement:
        remedy = "Write it as pip takes it, such as `numpy==1.23.5`."
        raise BadInput(f"{without_login(text)[:80]!r} is not a requirement", remedy, where=where) from None
    requirement.name = canonicalize_name(requirement.name)
    return requirement


def holds(marker: Marker | None, python: str) -> bool:
    versions = dict.fromkeys(["python_full_version", "implementation_version"], f"{python}.99")
    try:
        return not marker or marker.evaluate(LINUX | versions | {"python_version": python})
    except (ValueError, KeyError):
        # A comparison that means nothing. The resolver will say so.
        return True
