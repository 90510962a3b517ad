"""Finds the frameworks that a Python has, and reads their needs from the installed files."""

from dataclasses import dataclass

from builder.needs.distribution import Binary, Distribution
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.frameworks.framework import Framework
from builder.needs.needs import Needs
from builder.suites.probing import ProbeDied, Prober


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    root: str
    """Its site-packages."""
    files: list[str]
    changed: int
    """How many of its libraries are gone, or are not the ones that it installed."""

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


@dataclass(frozen=True)
class Installed:
    key: str
    package: Package
    rivals: tuple[Package, ...]
    """Other packages that write to the same folder."""
    needs: Needs | None
    loader: str | None
    """The path of the binary that opens NVIDIA's libraries."""
    is_gpu_build: bool

    @property
    def framework(self) -> Framework:
        return FRAMEWORKS[self.key]

    @property
    def version(self) -> str:
        return self.package.version


def find_frameworks(prober: Prober) -> list[Installed]:
    """GPU builds first."""
    folders = {name: each.module for each in FRAMEWORKS.values() for name in each.all_distributions}
    packages = [Package(**each) for each in prober.ask("installed", "distributions", packages=folders).value]
    found = []
    for key, framework in FRAMEWORKS.items():
        own = [package for package in packages if package.name in framework.all_distributions]
        # An earlier folder on sys.path hides a later one. Within one folder, the last to be installed is whole.
        own = [package for package in own if package.root == own[0].root]
        own.sort(key=lambda package: (package.name in framework.cpu_distributions, package.changed))
        readings = [_read(prober, key, package, own) for package in own]
        found += sorted(readings, key=lambda each: not each.needs)[:1]
    return sorted(found, key=lambda each: not each.needs)


def _read(prober: Prober, key: str, package: Package, others: list[Package]) -> Installed:
    def read(path: str) -> bytes:
        return bytes(prober.host.run("cat -- %s", f"{package.root}/{path}").stdout_bytes)

    def describe(path: str) -> Binary:
        try:
            binary: Binary = prober.ask("binary", "describe", path=f"{package.root}/{path}").value
        except ProbeDied:
            return Binary(needed=[], gpu_code=[])
        return binary

    framework = FRAMEWORKS[key]
    distribution = Distribution(package.name, package.version, package.files, read, describe)
    loader = distribution.find(*framework.loaders)
    needs = framework.needs(distribution) if loader else None
    rivals = tuple(other for other in others if other is not package and _folders(other) & _folders(package))
    is_gpu_build = bool(needs) or framework.is_other_gpu_build(distribution)
    return Installed(key, package, rivals, needs, loader and f"{package.root}/{loader}", is_gpu_build)


def _folders(package: Package) -> set[str]:
    return {path.partition("/")[0] for path in package.files} - {".."}
