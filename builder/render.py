"""From a lock to a Dockerfile and its context, with no network and no Docker."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass

import jinja2

from builder.catalog.lock import Lock
from builder.catalog.stack import Wheel
from builder.fields import Flavor
from builder.frameworks import FRAMEWORKS
from builder.frameworks.nvidia_wheels import component
from builder.labels import labels
from builder.locations import INSTALL_SCRIPTS, TEMPLATES
from builder.versions import release, series

DEBIAN_IMAGE = "debian:12-slim"
SCRIPTS_IN_CONTEXT = "dockerfiles.j2/install"
NEW_WITH_EVERY_RELEASE = ("nccl", "nvshmem", "cusparselt", "nvjitlink", "cccl")


def _one_on_each_line(words: Iterable[str]) -> str:
    return " \\\n".join(f"        {shlex.quote(word)}" for word in words)


_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_templates.filters |= {"lines": _one_on_each_line, "quote": shlex.quote}


@dataclass(frozen=True)
class WheelLayers:
    """From the wheels that most images share to those that fewest do."""

    toolkit: list[Wheel]
    cudnn: list[Wheel]
    framework: list[Wheel]
    library_folders: list[str]
    """Globs within site-packages."""

    @classmethod
    def of(cls, lock: Lock) -> "WheelLayers":
        nvidias = [wheel for wheel in lock.wheels if component(wheel.name)]
        shared = [wheel for wheel in nvidias if component(wheel.name) not in NEW_WITH_EVERY_RELEASE]
        cudnn = [wheel for wheel in shared if component(wheel.name) == "cudnn"]
        toolkit = [wheel for wheel in shared if wheel not in cudnn]
        folders = sorted({_library_folder(wheel) for wheel in nvidias})
        return cls(toolkit, cudnn, [wheel for wheel in lock.wheels if wheel not in shared], folders)


def _library_folder(wheel: Wheel) -> str:
    # cuSPARSELt joined the others in 0.7.
    apart = component(wheel.name) == "cusparselt" and release(wheel.version) < (0, 7)
    return "cusparselt/lib" if apart else "nvidia/*/lib"


def _system_packages(lock: Lock, flavor: Flavor) -> list[str]:
    compiles = any("gcc" in FRAMEWORKS[key].tools(version) for key, version in lock.spec.frameworks.items())
    return [*lock.stack.flavor(flavor).system, *["gcc", "g++"] * compiles]


def dockerfile(name: str, lock: Lock, flavor: Flavor) -> str:
    return _templates.get_template(f"{flavor}.Dockerfile.j2").render(
        name=name,
        flavor=flavor,
        lock=lock,
        title=lock.title,
        stack=lock.stack,
        nvidia=lock.stack.nvidia,
        tensorrt=lock.tensorrt(flavor),
        labels=labels(name, lock, flavor),
        system_packages=_system_packages(lock, flavor),
        layers=WheelLayers.of(lock),
        python=series(lock.python.version),
        modules=[FRAMEWORKS[key].module for key in lock.spec.frameworks],
        debian_image=DEBIAN_IMAGE,
    )


def context(name: str, lock: Lock, flavor: Flavor) -> dict[str, str]:
    """Every file that a build reads, by its path in the context."""
    scripts = sorted(path for path in INSTALL_SCRIPTS.iterdir() if path.is_file())
    files = {f"{SCRIPTS_IN_CONTEXT}/{path.name}": path.read_text(encoding="utf-8") for path in scripts}
    return {"Dockerfile": dockerfile(name, lock, flavor)} | files
