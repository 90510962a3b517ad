"""Fills in the templates, to make a Dockerfile from a lock."""

from collections.abc import Sequence

import jinja2

from builder.catalog.choices import FLAVORS, Flavor
from builder.catalog.labels import labels
from builder.catalog.lock import Lock
from builder.catalog.slim import as_installed
from builder.catalog.stack import DEBIAN_IMAGE
from builder.needs.frameworks import FRAMEWORKS
from builder.render.extensions import has_compiler_stage, stages
from builder.render.filters import FILTERS
from builder.render.layers import LastLayers, WheelLayers, driver_stub, system_packages
from builder.render.local import link_commands, local_copies
from builder.render.project import ProjectStage
from builder.support.errors import BadInput
from builder.support.locations import TEMPLATES
from builder.support.versions import series

# Not in /usr/local/cuda, whose mere presence PyTorch takes for a toolkit.
STUB_FOLDER = "/usr/local/lib/stubs"

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_templates.filters.update(FILTERS)


def dockerfile(
    name: str,
    lock: Lock,
    flavor: Flavor,
    indexes: Sequence[str] = (),
    link_pages: Sequence[str] = (),
    in_project: bool = False,
) -> str:
    """Return the text of the image's Dockerfile. `indexes` and `link_pages` are the spec's, as a lock has none.

    One that is `in_project` takes the spec's folder for its context.
    """
    require_flavor(lock, flavor)
    additions = LastLayers.of(name, lock, flavor)
    lock = as_installed(lock)
    return _templates.get_template(f"{flavor}.Dockerfile.j2").render(
        name=name,
        flavor=flavor,
        lock=lock,
        title=lock.title,
        stack=lock.stack,
        nvidia=lock.stack.nvidia,
        tensorrt=lock.tensorrt(flavor),
        labels=labels(name, lock, flavor),
        system_packages=system_packages(lock, flavor),
        layers=WheelLayers.of(lock),
        stub=driver_stub(lock),
        stub_folder=STUB_FOLDER,
        python=series(lock.python.version),
        modules=[FRAMEWORKS[key].module for key in lock.spec.frameworks],
        additions=additions,
        stages=stages(lock),
        has_compiler_stage=has_compiler_stage(lock),
        indexes=list(dict.fromkeys(indexes)),
        link_pages=list(dict.fromkeys(link_pages)),
        local_copies=local_copies(lock),
        local_commands=link_commands(lock),
        base_needs_indexes=any("+" in version for version in lock.spec.frameworks.values()),
        project=ProjectStage.of(lock) if in_project else None,
        from_project="--from=project " if in_project else "",
        debian_image=DEBIAN_IMAGE,
    )


def flavors_of(lock: Lock) -> list[Flavor]:
    """Return the flavors that have all the compilers that the lock needs."""
    return [flavor for flavor in FLAVORS if not _why_nvcc_is_missed(lock, flavor)]


def require_flavor(lock: Lock, flavor: Flavor) -> None:
    """Raise if the lock cannot be built in this flavor."""
    if why := _why_nvcc_is_missed(lock, flavor):
        others = flavors_of(lock)
        fix = f"Use `--flavor {others[0]}`." if others else "Nor has the other flavor."
        raise BadInput(f"the {flavor} flavor has no nvcc for CUDA {lock.stack.cuda}, {why}", fix)


def _why_nvcc_is_missed(lock: Lock, flavor: Flavor) -> str | None:
    if lock.devel and (lock.devel.nvidia if flavor == "nvidia" else lock.devel.portable) is None:
        return "so no devel variant"
    if lock.compiler and has_compiler_stage(lock) and not lock.compiler.serves(flavor):
        names = ", ".join(extension.name for extension in lock.compiled)
        return f"so it cannot compile {names}" if names else "which the image is to keep"
    return None
