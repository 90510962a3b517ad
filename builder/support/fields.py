"""Field types of specs, stacks and locks. Their patterns keep every value plain text in a Dockerfile."""

import re
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic_core import ErrorDetails


def _format_as_number(value: object) -> object:
    # Every value in a YAML file is read as text.
    return 1 if value == "1" else value


def is_later_format(error: ErrorDetails) -> bool:
    """Return whether pydantic's error is that the file's `format` is a number above 1."""
    return error["loc"] == ("format",) and bool(re.fullmatch(r"[2-9]|[1-9][0-9]+", str(error["input"])))


Format = Annotated[Literal[1], BeforeValidator(_format_as_number)]
Numbers = Annotated[str, Field(pattern=r"^[0-9]{1,9}(\.[0-9]{1,9}){0,4}$")]
Word = Annotated[str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.+~!:/-]*$")]
Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, serialize_by_alias=True)
