"""From a lock to a Dockerfile and its context, with no network and no Docker."""

import json
import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import jinja2

from builder.catalog.additions import SEARCH_PATHS
from builder.catalog.choices import FLAVORS, Flavor
from builder.catalog.labels import identity, labels
from builder.catalog.lock import Lock
from builder.catalog.stack import DEBIAN_IMAGE, Wheel
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.frameworks.framework import DriverStub
from builder.needs.nvidia_wheels import component, library_folder
from builder.support.errors import BadInput
from builder.support.locations import TEMPLATES
from builder.support.versions import series

NEWLINE_ARGUMENT = "BUILDER_NEWLINE"
JUPYTER_USER, WORKSPACE = "jupyter", "/workspace"
# Not in /usr/local/cuda, whose mere presence PyTorch takes for a toolkit.
STUB_FOLDER = "/usr/local/lib/stubs"
NEW_WITH_EVERY_RELEASE = ("nccl", "nvshmem", "cusparselt", "nvjitlink", "cccl")


def _one_on_each_line(words: Iterable[str]) -> str:
    return " \\\n".join(f"        {shlex.quote(word)}" for word in words)


def _text(value: str, ending: str = "") -> str:
    """In double quotes, where the engine reads nothing of it as a quote, a variable or the end of the line."""
    escaped = re.sub(r'[\\"$]', r"\\\g<0>", value).replace("\n", f"${{{NEWLINE_ARGUMENT}}}")
    return f'"{escaped}{ending}"'


_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_templates.filters |= {"lines": _one_on_each_line, "quote": shlex.quote, "text": _text, "array": json.dumps}


@dataclass(frozen=True)
class WheelLayers:
    """From the wheels that most images share to those that fewest do."""

    toolkit: list[Wheel]
    cudnn: list[Wheel]
    framework: list[Wheel]
    library_folders: list[str]
    """Globs within site-packages."""
    lends_compiler: bool
    """Whether a framework that looks for ptxas in /usr/local/cuda gets it from a wheel."""

    @classmethod
    def of(cls, lock: Lock) -> "WheelLayers":
        nvidias = [wheel for wheel in lock.wheels if component(wheel.name)]
        shared = [wheel for wheel in nvidias if component(wheel.name) not in NEW_WITH_EVERY_RELEASE]
        cudnn = [wheel for wheel in shared if component(wheel.name) == "cudnn"]
        toolkit = [wheel for wheel in shared if wheel not in cudnn]
        folders = sorted({library_folder(wheel.name, wheel.version) for wheel in nvidias})
        borrowers = [key for key, needs in lock.needs.items() if lock.stack.in_wheels and not needs.own_cuda]
        lends = any("ptxas" in FRAMEWORKS[key].tools(lock.spec.frameworks[key]) for key in borrowers)
        return cls(toolkit, cudnn, [wheel for wheel in lock.wheels if wheel not in shared], folders, lends)


@dataclass(frozen=True)
class LastLayers:
    """What the spec and the variant add, with every text ready for its instruction."""

    apt: list[str]
    variables: dict[str, str]
    labels: dict[str, str]
    copies: dict[str, str]
    user: str | None
    workdir: str | None
    has_newline: bool
    visible_devices: str
    """NVIDIA_VISIBLE_DEVICES, which is set only after the last command."""

    @classmethod
    def of(cls, name: str, lock: Lock) -> "LastLayers":
        spec = lock.spec
        needs_git = any(" @ git+" in source for source in (lock.added.sources if lock.added else ()))
        given = ({"CUDA_HOME": "/usr/local/cuda"} if lock.devel else {}) | spec.env
        devices = given.pop("NVIDIA_VISIBLE_DEVICES", None)
        search_paths = (*SEARCH_PATHS, "LIBRARY_PATH") if _driver_stub(lock) else SEARCH_PATHS
        user = spec.user
        if lock.jupyter and (user or "root").partition(":")[0] in ("root", "0"):
            user = JUPYTER_USER
        return cls(
            apt=list(dict.fromkeys([*spec.apt, *["git"] * needs_git])),
            variables={
                key: _text(value, f":${{{key}}}" if key in search_paths else "") for key, value in given.items()
            },
            labels=identity(name, lock.digest) | {"builder.variant": lock.variant} | spec.labels,
            copies={copy_source(number): each for number, each in enumerate(spec.files.values(), 1)},
            user=user,
            workdir=spec.workdir or (WORKSPACE if lock.jupyter else None),
            has_newline=any("\n" in text for text in (*spec.env.values(), *spec.labels.values())),
            visible_devices="all" if devices is None else _text(devices),
        )


def copy_source(number: int) -> str:
    """Numbered, since COPY would read a user's file name as a pattern."""
    return f"files/{number}"


def _system_packages(lock: Lock, flavor: Flavor) -> list[str]:
    compiles = any("gcc" in FRAMEWORKS[key].tools(version) for key, version in lock.spec.frameworks.items())
    return [*lock.stack.flavor(flavor).system, *["gcc", "g++"] * compiles]


def _driver_stub(lock: Lock) -> DriverStub | None:
    packages = {wheel.name: wheel.version for wheel in lock.wheels}
    stubs = (FRAMEWORKS[key].driver_stub(packages) for key in lock.spec.frameworks)
    return next(filter(None, stubs), None)


def dockerfile(name: str, lock: Lock, flavor: Flavor, indexes: Sequence[str] = ()) -> str:
    require_flavor(lock, flavor)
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
        stub=_driver_stub(lock),
        stub_folder=STUB_FOLDER,
        python=series(lock.python.version),
        modules=[FRAMEWORKS[key].module for key in lock.spec.frameworks],
        additions=LastLayers.of(name, lock),
        indexes=list(dict.fromkeys(indexes)),
        base_needs_indexes=any("+" in version for version in lock.spec.frameworks.values()),
        debian_image=DEBIAN_IMAGE,
    )


def require_flavor(lock: Lock, flavor: Flavor) -> None:
    """Raise if the lock's variant cannot be built in this flavor."""
    if lock.devel and getattr(lock.devel, flavor) is None:
        other = next(each for each in FLAVORS if each != flavor)
        remedy = f"Use `--flavor {other}`." if getattr(lock.devel, other) is not None else "Nor has the other flavor."
        raise BadInput(f"the {flavor} flavor has no nvcc for CUDA {lock.stack.cuda}, so no devel variant", remedy)
