"""Finds what the user names for `test`, `doctor` and `sbom`: a built spec, any local image, a .sif or a Python."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from builder.catalog.choices import Flavor, Variant
from builder.catalog.images import find_one
from builder.catalog.names import is_clearly_a_spec, matching, nearest
from builder.engine.apptainer import is_named_like_sif
from builder.engine.client import LocalImage
from builder.engine.connection import Engine, connect
from builder.suites.targets import CheckTarget, InImage, InSif, OnThisMachine
from builder.support.errors import BadInput


@dataclass(frozen=True)
class TargetRequest:
    name: str | None
    """A NAME, the tag or id of a local image, or the path of a .sif. None means this machine."""
    python: str | None
    repository: str
    flavor: Flavor | None = None
    variant: Variant | None = None
    variables: Mapping[str, str] = field(default_factory=dict)


@contextmanager
def open_target(request: TargetRequest) -> Iterator[tuple[str, CheckTarget]]:
    """Yield the name to show for the target, and the target."""
    if request.name and is_named_like_sif(request.name):
        yield request.name, InSif(Path(request.name), request.python, request.variables)
    elif request.name:
        if is_clearly_a_spec(request.name):
            # A pattern that matches several is refused even where there is no engine.
            find_one(request.name)
        with connect() as engine:
            reference, image = _find_image(engine, request.name, request)
            yield reference, InImage(engine, image, request.python, request.variables)
    elif request.python:
        local = OnThisMachine(request.python, request.variables)
        yield local.python, local
    else:
        raise BadInput("nothing to check", "Name an image, or a local environment with --python PATH.")


def _find_image(engine: Engine, name: str, request: TargetRequest) -> tuple[str, LocalImage]:
    # A script called `trainer` in this folder must not hide the image `trainer`.
    if not is_clearly_a_spec(name) and (image := engine.image(name)):
        return name, image
    if not matching(name):
        summary = f"{name!r} is neither in the catalog nor an image on this engine"
        raise BadInput(summary, f"Pull or build it first. {nearest(name)}", code="unknown-image")

    definition = find_one(name)
    variant = request.variant or definition.spec.variant
    tags = [definition.tag(request.repository, flavor, variant) for flavor in definition.flavors(request.flavor)]
    for tag in tags:
        if image := engine.image(tag):
            return tag, image
    command = f"builder build {name}"
    if variant != definition.spec.variant:
        command += f" --variant {variant}"
    raise BadInput(f"{name} is not built: there is no {' or '.join(tags)}", f"Run `{command}`.", code="not-built")
