"""Judges apt pins against the repositories' package indexes."""

import operator
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from debian.deb822 import Deb822, PkgRelation
from debian.debian_support import Version

from builder.catalog.stack import AptPackage, Nvidia

NVIDIA = "https://developer.download.nvidia.com/compute"
# Any other dependency is taken to be Ubuntu's.
NVIDIAS_NAMES = r"cuda-|libcu(blas|dnn|fft|file|rand|solver|sparse)|libnv(infer|onnx|parsers|jitlink|vm)|libnccl"
COMPARISONS = {"=": operator.eq, ">=": operator.ge, "<=": operator.le, ">>": operator.gt, "<<": operator.lt}
FIELDS = ["Package", "Version", "Depends", "Pre-Depends", "Provides"]
VERSIONS_SHOWN = 6

Alternatives = Sequence[Any]
"""One dependency, such as `a (>= 1) | b`, as python-debian parses it. Each has a "name" and a "version"."""
Pins = Mapping[str, str | None]
"""Versions by package. None leaves the choice to apt."""


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    depends: str
    provides: str


@dataclass(frozen=True)
class Step:
    """One apt command of a Dockerfile."""

    repositories: tuple[str, ...]
    packages: tuple[AptPackage, ...]
    installed_before: tuple[AptPackage, ...] = ()
    with_dependencies: bool = True


def steps(nvidia: Nvidia) -> list[Step]:
    """Return the apt commands of the nvidia flavor that install NVIDIA's packages."""
    repositories = [repository.url for repository in nvidia.repositories]
    if nvidia.base.has_cuda:
        # The base comes with the repository for its Ubuntu, which ends its tag: ubuntu20.04.
        ubuntu = nvidia.base.image.split("-")[-1].replace(".", "")
        repositories.append(f"{NVIDIA}/cuda/repos/{ubuntu}/x86_64")
    commands = [
        Step(tuple(repositories), nvidia.packages),
        Step(tuple(repositories), nvidia.compiler, with_dependencies=False),
    ]
    if nvidia.tensorrt:
        if nvidia.tensorrt.repository:
            repositories.append(nvidia.tensorrt.repository.url)
        commands.append(Step(tuple(repositories), nvidia.tensorrt.packages, installed_before=nvidia.packages))
    return [step for step in commands if step.packages]


def parse_index(text: str) -> list[Package]:
    """Return the packages in a repository's Packages file."""
    packages = []
    for fields in Deb822.iter_paragraphs(text, FIELDS, use_apt_pkg=False):
        if "Package" in fields and "Version" in fields:
            depends = ", ".join(fields[name] for name in ("Pre-Depends", "Depends") if fields.get(name))
            packages.append(Package(fields["Package"], fields["Version"], depends, fields.get("Provides", "")))
    return packages


class Repositories:
    """The packages of several repositories, as apt sees them together."""

    def __init__(self, packages: Iterable[Package]) -> None:
        self._by_name: dict[str, list[Package]] = defaultdict(list)
        for package in packages:
            self._by_name[package.name].append(package)

    def problem(self, wanted: AptPackage, step: Step) -> str | None:
        """Return why apt would not install the package in this step, or None if it would."""
        package = self._candidate(wanted.name, wanted.version)
        if not package:
            return self._describe_versions(wanted.name)
        if not step.with_dependencies:
            return None
        pins = {each.name: each.version for each in (*step.installed_before, *step.packages)}
        return self._unmet_dependency(package, pins, seen=set())

    def _describe_versions(self, name: str) -> str:
        versions = sorted({package.version for package in self._by_name.get(name, [])}, key=Version)
        if not versions:
            return "the repository has no such package"
        return f"the repository has {', '.join(versions[-VERSIONS_SHOWN:])}"

    def _candidate(self, name: str, pinned: str | None) -> Package | None:
        """Return the pinned version, or else the newest. apt tries no other."""
        offered = self._by_name.get(name, [])
        if pinned is not None:
            offered = [package for package in offered if package.version == pinned]
        return max(offered, key=lambda package: Version(package.version), default=None)

    def _unmet_dependency(self, package: Package, pins: Pins, seen: set[str]) -> str | None:
        """Describe the first dependency that cannot be met, however deep it lies."""
        seen.add(package.name)
        for alternatives in _parse_relations(package.depends):
            chosen = self._first_fitting(alternatives, pins)
            if chosen is None:
                if not any(self._is_elsewhere(alternative["name"]) for alternative in alternatives):
                    dependency = PkgRelation.str([list(alternatives)])
                    return f"{package.name} depends on {dependency}, but {self._describe_misfit(alternatives, pins)}"
            elif chosen.name not in seen:
                problem = self._unmet_dependency(chosen, pins, seen)
                if problem:
                    return problem
        return None

    def _first_fitting(self, alternatives: Alternatives, pins: Pins) -> Package | None:
        for alternative in alternatives:
            candidate = self._candidate(alternative["name"], pins.get(alternative["name"]))
            if candidate and _fits(candidate, alternative):
                return candidate
        return None

    def _describe_misfit(self, alternatives: Alternatives, pins: Pins) -> str:
        for alternative in alternatives:
            candidate = self._candidate(alternative["name"], pins.get(alternative["name"]))
            if candidate:
                return f"apt would take {candidate.version}"
        return "there is none"

    def _is_elsewhere(self, name: str) -> bool:
        """Return whether apt finds the name other than as a package here: provided by one, or in Ubuntu."""
        if name in self._by_name:
            return False
        return name in self._provided or not re.match(NVIDIAS_NAMES, name)

    @cached_property
    def _provided(self) -> set[str]:
        # Most versions of a package provide the same, and parsing is slow.
        texts: set[str] = set()
        for packages in self._by_name.values():
            texts.update(package.provides for package in packages)
        names: set[str] = set()
        for text in texts:
            for alternatives in _parse_relations(text):
                names.update(alternative["name"] for alternative in alternatives)
        return names


def _parse_relations(text: str) -> Sequence[Alternatives]:
    return PkgRelation.parse_relations(text) if text.strip() else []


def _fits(package: Package, relation: Mapping[str, Any]) -> bool:
    if not relation["version"]:
        return True
    sign, version = relation["version"]
    compare = COMPARISONS.get(sign, operator.ge)
    return bool(compare(Version(package.version), Version(version)))
