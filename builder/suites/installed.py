"""Finds the framework in an image, and reads its needs from the installed files."""

from collections.abc import Mapping
from dataclasses import dataclass

from builder.errors import BuilderError, Fault
from builder.frameworks import FRAMEWORKS
from builder.frameworks.distribution import Binary, Distribution
from builder.frameworks.framework import Framework, Tool
from builder.frameworks.needs import Needs
from builder.suites.probing import ProbeDied, Prober


@dataclass(frozen=True)
class Installed:
    key: str
    framework: Framework
    version: str
    needs: Needs
    root: str
    """Its site-packages."""
    loader: str
    """The path of the binary that opens NVIDIA's libraries."""

    @property
    def tools(self) -> Mapping[Tool, tuple[str, ...]]:
        return self.framework.tools(self.version)


def find_framework(prober: Prober, error: type[BuilderError]) -> Installed:
    """`error` is what an image with no framework is: a fault of ours, or the wrong image."""
    remedy = "Name an image that has the GPU build of " + " or ".join(f.title for f in FRAMEWORKS.values()) + "."
    if not prober.python:
        raise error("the image has no Python on its PATH", remedy)
    # GPU builds first: an image may have another framework's CPU build beside one.
    keys = {name: key for key, framework in FRAMEWORKS.items() for name in framework.distributions}
    keys |= {name: key for key, framework in FRAMEWORKS.items() for name in framework.cpu_distributions}
    try:
        found = prober.ask("installed", "distributions", names=list(keys)).value
    except ProbeDied as death:
        raise Fault("the image's Python does not work, or is older than 3.6", str(death)) from None
    for name in (name for name in keys if name in found):
        return _read(prober, keys[name], name, **found[name])
    raise error("the image has no framework that builder knows", remedy)


def _read(prober: Prober, key: str, name: str, version: str, root: str, files: list[str]) -> Installed:
    framework = FRAMEWORKS[key]
    remedy = f"Install {framework.gpu_requirement(version.partition('+')[0])} in its place."
    broken = Fault(f"the image's {name} {version} is not a whole GPU build", remedy)

    def read(path: str) -> bytes:
        return prober.host.run("cat -- %s", f"{root}/{path}").stdout_bytes

    def describe(path: str) -> Binary:
        try:
            binary: Binary = prober.ask("binary", "describe", path=f"{root}/{path}").value
        except ProbeDied:
            raise broken from None
        return binary

    distribution = Distribution(name, version, files, read, describe)
    needs, loader = framework.needs(distribution), distribution.find(*framework.loaders)
    if not needs or not loader:
        raise broken
    return Installed(key, framework, version, needs, root, f"{root}/{loader}")
