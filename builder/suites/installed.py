"""Finds the frameworks that a Python has, and reads their needs from the installed files."""

from collections.abc import Collection
from dataclasses import dataclass

from builder.needs.distribution import Binary, Distribution
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.frameworks.framework import Framework
from builder.needs.needs import Needs
from builder.suites.probing import ProbeDied, Prober


@dataclass(frozen=True)
class InstalledDistribution:
    name: str
    version: str
    root: str
    """Its site-packages."""
    files: list[str]
    changed: int
    """How many of its libraries are gone, or are not the ones that it installed."""

    def __str__(self) -> str:
        return f"{self.name} {self.version}"

    @property
    def top_folders(self) -> set[str]:
        """The entries of site-packages that it writes to."""
        return {path.partition("/")[0] for path in self.files} - {".."}


@dataclass(frozen=True)
class InstalledFramework:
    key: str
    distribution: InstalledDistribution
    rivals: tuple[InstalledDistribution, ...]
    """Other distributions that write to the same folder."""
    needs: Needs | None
    """None for a CPU-only build, and for one whose files do not say what it loads."""
    loader: str | None
    """The path of the binary that opens NVIDIA's libraries."""
    is_gpu_build: bool

    @property
    def framework(self) -> Framework:
        return FRAMEWORKS[self.key]

    @property
    def version(self) -> str:
        return self.distribution.version

    @property
    def public_version(self) -> str:
        """The version without a local part such as +cu118."""
        return self.version.partition("+")[0]


def find_frameworks(prober: Prober, outside: Collection[str] = ()) -> list[InstalledFramework]:
    """Return the frameworks that the prober's Python has outside these site-packages, the GPU builds first."""
    distributions = [each for each in _list_distributions(prober) if each.root not in outside]
    found = []
    for key, framework in FRAMEWORKS.items():
        candidates = _candidates_for(framework, distributions)
        if candidates:
            readings = [_read(prober, key, candidate, candidates) for candidate in candidates]
            found.append(_gpu_builds_first(readings)[0])
    return _gpu_builds_first(found)


def _gpu_builds_first(frameworks: list[InstalledFramework]) -> list[InstalledFramework]:
    return sorted(frameworks, key=lambda installed: installed.needs is None)


def _list_distributions(prober: Prober) -> list[InstalledDistribution]:
    """Return the installed distributions of any framework, in the order of sys.path."""
    modules = {}
    for framework in FRAMEWORKS.values():
        for name in framework.all_distributions:
            modules[name] = framework.module
    records = prober.ask("installed", "distributions", packages=modules).value
    return [InstalledDistribution(**record) for record in records]


def _candidates_for(framework: Framework, distributions: list[InstalledDistribution]) -> list[InstalledDistribution]:
    """Return the distributions that importing the framework may lead to, the likeliest first."""
    own = [each for each in distributions if each.name in framework.all_distributions]
    if not own:
        return []
    # An earlier folder on sys.path hides a later one. Within one folder, the last to be installed is whole.
    first_root = own[0].root
    visible = [each for each in own if each.root == first_root]
    return sorted(visible, key=lambda each: (each.name in framework.cpu_distributions, each.changed))


def _read(
    prober: Prober, key: str, installed: InstalledDistribution, candidates: list[InstalledDistribution]
) -> InstalledFramework:
    framework = FRAMEWORKS[key]
    contents = _contents_of(prober, installed)
    needs = None
    loader = None
    if relative_loader := contents.find(*framework.loaders):
        needs = framework.needs(contents)
        loader = f"{installed.root}/{relative_loader}"
    others = [other for other in candidates if other is not installed]
    rivals = tuple(other for other in others if other.top_folders & installed.top_folders)
    is_gpu_build = needs is not None or framework.is_other_gpu_build(contents)
    return InstalledFramework(key, installed, rivals, needs, loader, is_gpu_build)


def _contents_of(prober: Prober, installed: InstalledDistribution) -> Distribution:
    """Return the installed files in the form in which a framework reads its needs from them."""

    def read(path: str) -> bytes:
        return bytes(prober.host.run("cat -- %s", f"{installed.root}/{path}").stdout_bytes)

    def describe(path: str) -> Binary:
        try:
            binary: Binary = prober.ask("binary", "describe", path=f"{installed.root}/{path}").value
        except ProbeDied:
            return Binary(needed=[], gpu_code=[])
        return binary

    return Distribution(installed.name, installed.version, installed.files, read, describe)
