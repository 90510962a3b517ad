"""The lock: every version and hash of an image, and no download address."""

import hashlib
import json
from datetime import date
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import Field, ValidationError
from pydantic_core import ErrorDetails

from builder.catalog.additions import Text, Variable
from builder.catalog.choices import Flavor, Variant
from builder.catalog.spec import Spec
from builder.catalog.stack import AptPackage, CondaPackage, NvidiaTensorRT, PortableTensorRT, Stack, Wheel
from builder.needs.needs import Needs
from builder.project.local_package import LocalPackage
from builder.support.errors import BadInput
from builder.support.fields import Format, Frozen, Numbers, Word, is_later_format
from builder.support.files import read_text
from builder.support.versions import series


class Python(Frozen):
    format: Format
    version: Numbers
    packages: tuple[CondaPackage, ...]


class ParentImage(Frozen):
    """The name and digest in the labels of the shared layers."""

    name: Word
    lock: Word


class Devel(Frozen):
    """nvcc, headers and a host compiler. A flavor that has no nvcc for this CUDA has None."""

    nvidia: tuple[AptPackage, ...] | None
    portable: tuple[CondaPackage | Wheel, ...] | None
    gcc: Numbers
    """The portable flavor's."""
    debian: AptPackage | None = None
    """The portable flavor's nvcc, where conda-forge has none."""


class Compiler(Frozen):
    """What compiles the added packages, or is kept for those that compile as they run."""

    nvidia_image: Word | None
    """NVIDIA's devel image of this CUDA, if there is one."""
    portable: Devel | None
    portable_cuda: Numbers | None
    """That of its nvcc, which may be another minor than the image's."""
    targets: tuple[Numbers, ...]
    """The compute capabilities, from the lowest."""
    is_kept: bool = False

    def serves(self, flavor: Flavor) -> bool:
        return bool(self.nvidia_image if flavor == "nvidia" else self.portable)


class Extension(Frozen):
    """A package that is compiled in a stage of its own. Its pin is in `wheels`, `sources` or `local`."""

    name: Word
    has_kernels: bool
    targets: tuple[Numbers, ...]
    tools: tuple[Wheel, ...] = ()
    """What its build requires, and the base lacks."""
    built_against: tuple[Word, ...] = ()
    """The other extensions that its build requires."""
    variables: dict[Variable, Text] = {}  # noqa: RUF012


LayerKind = Literal["apt", "wheels", "unbuilt", "sources"]


class AddedLayer(Frozen):
    """Added packages that one step installs."""

    kind: LayerKind
    packages: tuple[str, ...]
    """As in the spec's `apt` and in `sources`, and else NAME==VERSION."""


class Added(Frozen):
    """The pins of the Python packages that a spec adds."""

    requested: tuple[str, ...]
    """What the spec and its requirements file asked for."""
    as_of: date | None = None
    wheels: tuple[Wheel, ...] = ()
    """Those that the base lacks, or has in another version."""
    sources: tuple[Annotated[str, Field(pattern=r"^[\w.-]+ @ \S+$")], ...] = ()
    """Repositories by commit, and archives by hash."""
    local: tuple[LocalPackage, ...] = ()
    unbuilt: tuple[Word, ...] = ()
    """The names of those among `wheels` that are source archives."""
    libraries: tuple[Wheel, ...] = ()
    """NVIDIA's wheels that are unpacked apart from Python's packages, where they may have the same names."""
    compiled: tuple[Extension, ...] = ()
    """Each comes after those that it is built against."""
    compiling_at_run_time: tuple[Word, ...] = ()
    compiler: Compiler | None = None
    partly_read: tuple[Word, ...] = ()
    """The packages of which only running their setup.py would tell all requirements."""
    layers: tuple[AddedLayer, ...] = ()
    """Empty unless packages came later than others, and so have layers of their own."""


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
    left_out: tuple[Word, ...] = ()
    """The parts of the base that a slim image does without. Their pins stay, for its variants."""
    variant: Variant = "runtime"
    of: Word | None = None
    """For a variant, the digest of the image's own lock."""
    devel: Devel | None = None
    jupyter: tuple[Wheel, ...] = ()

    @property
    def additions(self) -> Added:
        """Those of `added`, or none."""
        return self.added or Added(requested=())

    @property
    def installed_wheels(self) -> tuple[Wheel, ...]:
        """The wheels in the finished image, where one of a later layer replaces one of the same name."""
        by_name = {wheel.name: wheel for wheel in (*self.wheels, *self.additions.wheels, *self.jupyter)}
        return tuple(wheel for wheel in by_name.values() if wheel.name not in self.left_out)

    @property
    def local(self) -> tuple[LocalPackage, ...]:
        return self.additions.local

    @property
    def compiled(self) -> tuple[Extension, ...]:
        return self.additions.compiled

    @property
    def compiler(self) -> Compiler | None:
        return self.additions.compiler

    @property
    def keeps_compiler(self) -> bool:
        """Whether the image goes on from the stage with the compilers. The devel variant has its own."""
        return bool(self.compiler and self.compiler.is_kept and not self.devel)

    @property
    def title(self) -> str:
        """Its frameworks, or its CUDA and cuDNN if it has none."""
        if self.spec.frameworks:
            return self.spec.title
        cuda, cudnn = self.stack.cuda, self.stack.cudnn
        return f"CUDA {cuda} with cuDNN {series(cudnn)}" if cudnn else f"CUDA {cuda}"

    @property
    def digest(self) -> str:
        """The hash of the content. Defaults are left out, so that a field added to the format changes no digest."""
        canonical = json.dumps(self.model_dump(mode="json", exclude_defaults=True), sort_keys=True)
        return f"sha256:{hashlib.sha256(canonical.encode()).hexdigest()}"

    def tensorrt(self, flavor: Flavor) -> NvidiaTensorRT | PortableTensorRT | None:
        return self.stack.flavor(flavor).tensorrt


Stored = TypeVar("Stored", bound=Frozen)


def dump(value: Lock | Python) -> str:
    return value.model_dump_json(indent=2, exclude_defaults=True) + "\n"


def load(path: Path, model: type[Stored]) -> Stored:
    """Return a stored lock or report."""
    try:
        return model.model_validate_json(read_text(path, code="damaged-file"))
    except ValidationError as invalid:
        raise _unloadable(path, invalid.errors()) from None


def _unloadable(path: Path, errors: list[ErrorDetails]) -> BadInput:
    if any(is_later_format(error) for error in errors):
        summary = f"{path} has a format that this builder does not know"
        return BadInput(summary, "Upgrade builder.", code="unknown-format")
    first = errors[0]
    key = ".".join(str(part) for part in first["loc"])
    cause = f"{key}: {first['msg']}" if key else first["msg"]
    fix = "Restore it from version control, or delete it to have it made again."
    return BadInput(f"{path} is damaged", fix, details=[cause], code="damaged-file")
