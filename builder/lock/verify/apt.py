"""Judges apt pins against the repositories' package indexes."""

import operator
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from debian.deb822 import Deb822, PkgRelation
from debian.debian_support import Version

from builder.catalog.stack import AptPackage, Nvidia

NVIDIA = "https://developer.download.nvidia.com/compute"
# Any other dependency is taken to be Ubuntu's.
NVIDIAS_NAMES = r"cuda-|libcu(blas|dnn|fft|file|rand|solver|sparse)|libnv(infer|onnx|parsers|jitlink|vm)|libnccl"
RELATIONS = {"=": operator.eq, ">=": operator.ge, "<=": operator.le, ">>": operator.gt, "<<": operator.lt}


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
    known = tuple(repository.url for repository in nvidia.repositories)
    if nvidia.base.has_cuda:
        ubuntu = nvidia.base.image.rpartition("-")[2].replace(".", "")
        known += (f"{NVIDIA}/cuda/repos/{ubuntu}/x86_64",)
    found = [Step(known, nvidia.packages), Step(known, nvidia.compiler, with_dependencies=False)]
    if tensorrt := nvidia.tensorrt:
        more = (tensorrt.repository.url,) if tensorrt.repository else ()
        found.append(Step(known + more, tensorrt.packages, nvidia.packages))
    return [step for step in found if step.packages]


def parse_index(text: str) -> list[Package]:
    fields = ["Package", "Version", "Depends", "Pre-Depends", "Provides"]
    return [
        Package(
            each["Package"],
            each["Version"],
            ", ".join(filter(None, [each.get("Pre-Depends"), each.get("Depends")])),
            each.get("Provides", ""),
        )
        for each in Deb822.iter_paragraphs(text, fields, use_apt_pkg=False)
        if "Package" in each and "Version" in each
    ]


class Repositories:
    def __init__(self, packages: Iterable[Package]) -> None:
        self.by_name: dict[str, list[Package]] = defaultdict(list)
        for package in packages:
            self.by_name[package.name].append(package)

    def problem(self, wanted: AptPackage, step: Step) -> str | None:
        """Why apt would not install it."""
        if not (package := self._candidate(wanted.name, wanted.version)):
            versions = sorted({each.version for each in self.by_name.get(wanted.name, ())}, key=Version)
            return (
                f"the repository has {', '.join(versions[-6:])}" if versions else "the repository has no such package"
            )
        pins = {each.name: each.version for each in (*step.installed_before, *step.packages)}
        return next(self._unmet(package, pins, set()), None) if step.with_dependencies else None

    def _candidate(self, name: str, version: str | None) -> Package | None:
        """apt takes the pinned version or else the newest, and tries no other."""
        offered = [each for each in self.by_name.get(name, ()) if version in (None, each.version)]
        return max(offered, key=lambda each: Version(each.version), default=None)

    def _unmet(self, package: Package, pins: Mapping[str, str | None], seen: set[str]) -> Iterator[str]:
        seen.add(package.name)
        for choices in _relations(package.depends):
            candidates = [(choice, self._candidate(choice["name"], pins.get(choice["name"]))) for choice in choices]
            fitting = [candidate for choice, candidate in candidates if candidate and _fits(candidate, choice)]
            if fitting and fitting[0].name not in seen:
                yield from self._unmet(fitting[0], pins, seen)
            elif not fitting and not any(self._is_elsewhere(choice["name"]) for choice in choices):
                taken = next((f"apt would take {each.version}" for _, each in candidates if each), "there is none")
                yield f"{package.name} depends on {PkgRelation.str([list(choices)])}, but {taken}"

    def _is_elsewhere(self, name: str) -> bool:
        return name not in self.by_name and (name in self._provided or not re.match(NVIDIAS_NAMES, name))

    @cached_property
    def _provided(self) -> set[str]:
        texts = {package.provides for packages in self.by_name.values() for package in packages}
        return {choice["name"] for text in texts for choices in _relations(text) for choice in choices}


def _relations(text: str) -> Sequence[Sequence[Any]]:
    return PkgRelation.parse_relations(text) if text.strip() else []


def _fits(package: Package, relation: Mapping[str, Any]) -> bool:
    if not relation["version"]:
        return True
    sign, version = relation["version"]
    return bool(RELATIONS.get(sign, operator.ge)(Version(package.version), Version(version)))
