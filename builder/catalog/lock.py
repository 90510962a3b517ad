"""The lock: every version and hash of an image, and no download address."""

import hashlib
import json
from datetime import date
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import Field, ValidationError

from builder.catalog.choices import Flavor, Variant
from builder.catalog.spec import Spec
from builder.catalog.stack import AptPackage, CondaPackage, NvidiaTensorRT, PortableTensorRT, Stack, Wheel
from builder.needs.needs import Needs
from builder.support.errors import BadInput
from builder.support.fields import Format, Frozen, Numbers, Word
from builder.support.files import read_text


class Python(Frozen):
    format: Format
    version: Numbers
    packages: tuple[CondaPackage, ...]


class ParentImage(Frozen):
    """The name and digest in the labels of the shared layers."""

    name: Word
    lock: Word


class Added(Frozen):
    requested: tuple[str, ...]
    """What the spec and its requirements file asked for."""
    as_of: date | None = None
    wheels: tuple[Wheel, ...] = ()
    """Those that the base lacks, or has in another version."""
    sources: tuple[Annotated[str, Field(pattern=r"^[\w.-]+ @ \S+$")], ...] = ()
    """Repositories by commit, and archives by hash."""


class Devel(Frozen):
    """A flavor that has no nvcc for this CUDA has None."""

    nvidia: tuple[AptPackage, ...] | None
    portable: tuple[CondaPackage | Wheel, ...] | None
    gcc: Numbers
    """The portable flavor's."""


class Lock(Frozen):
    format: Format
    spec: Spec
    needs: dict[Word, Needs]
    stack: Stack
    python: Python
    as_of: date
    platform: Word
    wheels: tuple[Wheel, ...]
    base: ParentImage | None = None
    added: Added | None = None
    variant: Variant = "runtime"
    of: Word | None = None
    """For a variant, the digest of the image's own lock."""
    devel: Devel | None = None
    jupyter: tuple[Wheel, ...] = ()

    @property
    def installed_wheels(self) -> tuple[Wheel, ...]:
        later = (*(self.added.wheels if self.added else ()), *self.jupyter)
        return tuple({wheel.name: wheel for wheel in (*self.wheels, *later)}.values())

    @property
    def title(self) -> str:
        return self.spec.title

    @property
    def digest(self) -> str:
        """Defaults are left out, so that a field added to the format changes no digest."""
        canonical = json.dumps(self.model_dump(mode="json", exclude_defaults=True), sort_keys=True)
        return f"sha256:{hashlib.sha256(canonical.encode()).hexdigest()}"

    def tensorrt(self, flavor: Flavor) -> NvidiaTensorRT | PortableTensorRT | None:
        return self.stack.flavor(flavor).tensorrt


Stored = TypeVar("Stored", bound=Frozen)


def dump(value: Lock | Python) -> str:
    return value.model_dump_json(indent=2, exclude_defaults=True) + "\n"


def load(path: Path, model: type[Stored]) -> Stored:
    try:
        return model.model_validate_json(read_text(path))
    except ValidationError as invalid:
        errors = invalid.errors()
        if any(error["loc"] == ("format",) and error["type"] == "literal_error" for error in errors):
            raise BadInput(f"{path} has a format that this builder does not know", "Upgrade builder.") from None
        cause = ": ".join(filter(None, [".".join(map(str, errors[0]["loc"])), errors[0]["msg"]]))
        remedy = "Restore it from version control, or delete it to have it made again."
        raise BadInput(f"{path} is damaged", remedy, details=[cause]) from None
