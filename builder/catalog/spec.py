"""image.yaml: what a person asks for."""

import re
from datetime import date
from typing import Annotated

from packaging.version import InvalidVersion, Version
from pydantic import AfterValidator, BeforeValidator, Field

from builder.catalog.additions import ANY_CASE, Additions, Text
from builder.catalog.choices import Flavor, Variant
from builder.catalog.serving import Serving
from builder.needs.frameworks import FRAMEWORKS
from builder.support.fields import Format, Frozen, Numbers, Word


def _check_framework(key: str) -> str:
    if key not in FRAMEWORKS:
        raise ValueError(f"unknown framework {key[:60]!r}; builder knows {', '.join(FRAMEWORKS)}")
    return key


def _exact_version(text: str) -> str:
    """Return the version in its normal form."""
    try:
        return str(Version(text[:64].removeprefix("==")))
    except InvalidVersion:
        raise ValueError(f"{text[:60]!r} is not an exact version") from None


def _check_day(value: object) -> object:
    # pydantic would read a bare number as seconds since 1970.
    if isinstance(value, str) and not re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        raise ValueError(f"{value[:60]!r} is not a date")
    return value


FrameworkKey = Annotated[str, AfterValidator(_check_framework)]
ExactVersion = Annotated[str, AfterValidator(_exact_version)]


class BaseSpec(Frozen):
    """The keys that choose the base. A field's description is the remedy that an error gives for it."""

    format: Format = Field(1, description="This builder reads `format: 1`. A later format needs a newer builder.")
    frameworks: dict[FrameworkKey, ExactVersion] = Field(
        description="Write `frameworks:` and, indented below it, `tensorflow: 2.8.4` or the like. "
        "With only CuPy, CTranslate2 or another GPU package, write `frameworks: {}`."
    )
    python: str | None = Field(
        None,
        pattern=r"^3\.[1-9]?[0-9]$",
        description='Give the major and minor version only, as in `python: "3.10"`.',
    )
    cuda: Numbers | None = Field(None, description='Write it as `cuda: "11.2"`, or remove it: the wheel decides.')
    cudnn: Numbers | None = Field(None, description='Write it as `cudnn: "8.1"`, or remove it: the wheel decides.')
    tensorrt: bool = Field(True, description="Write true or false. The wheel decides the version.")
    as_of: Annotated[date | None, BeforeValidator(_check_day)] = Field(
        None, description="Write it as `as_of: 2022-12-31`."
    )


class Spec(Serving, Additions, BaseSpec):
    extends: Word | None = Field(None, description="Name an image from `builder list`, whose keys become this one's.")
    # These three are not in the lock, since they change none of its pins.
    flavor: Annotated[Flavor | None, ANY_CASE] = Field(
        None, exclude=True, description="Write nvidia or portable. Or remove it, and builder takes what can be had."
    )
    variant: Annotated[Variant, ANY_CASE] = Field(
        "runtime", exclude=True, description="Write runtime, devel or jupyter."
    )
    project: Text | None = Field(
        None, exclude=True, description="Name the project's folder or file whose changes to follow, as in `project: .`."
    )

    @property
    def title(self) -> str:
        if not self.frameworks:
            return f"CUDA {self.cuda}" if self.cuda else "CUDA"
        return " and ".join(f"{FRAMEWORKS[key].title} {version}" for key, version in self.frameworks.items())

    @property
    def compile_choices(self) -> dict[str, bool]:
        """Whether to compile each package that it names for that."""
        return {name: not settings.skip for name, settings in self.compile.items()}

    @property
    def base(self) -> "Spec":
        """The spec without its additions."""
        return Spec(**{name: getattr(self, name) for name in BaseSpec.model_fields})
