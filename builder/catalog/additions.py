"""The keys of image.yaml that extend an image. Their types keep a user's text from becoming a command."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from builder.project.dependencies import ADDRESS, parse_requirement
from builder.support.errors import BadInput
from builder.support.fields import Frozen
from builder.support.secrets import LOGIN

GPU_PACKAGES = (
    r"(libcudnn|libnvinfer|libnvidia-|libnccl|libcu(blas|fft|rand|solver|sparse|dart)|tensorrt|cudnn"
    r"|nvidia-(driver|cuda|cudnn|utils)|cuda-(toolkit|cudart|libraries|drivers|runtime|compat|\d)).*|cuda"
)
INDEX = r"^https?://[A-Za-z0-9_.:/~%+@=\[\]-]+$"
SEARCH_PATHS = ("PATH", "LD_LIBRARY_PATH")


def _without_login(text: str) -> str:
    if re.search(LOGIN + r"|[?&](\w*token|\w*key|password)=", text, re.IGNORECASE):
        raise ValueError("an address holds a login, which would reach the image's history; put it in ~/.netrc")
    return text


def _requirement(text: str) -> str:
    if re.fullmatch(ADDRESS, _without_login(text)):
        return text
    try:
        requirement = parse_requirement(text, "")
    except BadInput:
        raise ValueError(f"{text[:60]!r} is not a requirement") from None
    if requirement.url and not re.fullmatch(ADDRESS, requirement.url):
        raise ValueError(f"{requirement.name} points at a local file; use `copy` and `run` for it")
    return text


def _apt_package(text: str) -> str:
    if re.fullmatch(GPU_PACKAGES, text.partition("=")[0]):
        raise ValueError(f"{text} would replace the image's GPU libraries; `--variant devel` has nvcc and headers")
    return text


def _text(text: str) -> str:
    if not re.sub(r"[\n\t]", "", text).isprintable():
        raise ValueError(f"{text[:60]!r} holds a control character")
    return text


def _variables(variables: dict[str, str]) -> dict[str, str]:
    if unexpanded := [name for name in SEARCH_PATHS if "$" in variables.get(name, "")]:
        raise ValueError(f"nothing is expanded in {unexpanded[0]}; give only the folders to put before the image's")
    return variables


def _label(name: str) -> str:
    if name.lower().startswith("builder."):
        raise ValueError("labels that begin with `builder.` are builder's own")
    return name


def _source(path: str) -> str:
    if re.match(r"[/\\~]|\w:", path) or ".." in re.split(r"[/\\]", path):
        raise ValueError(f"{path[:60]!r} is outside the spec's folder")
    return path


def _one_or_more(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Text = Annotated[str, Field(max_length=20_000), AfterValidator(_text)]
Source = Annotated[str, Field(min_length=1), AfterValidator(_text), AfterValidator(_source)]
Folder = Annotated[str, Field(pattern=r"^/[\w .,+@=/-]*$", max_length=500)]
Requirement = Annotated[str, AfterValidator(_requirement)]
Index = Annotated[str, AfterValidator(_without_login), Field(pattern=INDEX)]
AptPackage = Annotated[
    str,
    BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value),
    Field(pattern=r"^[a-z0-9][a-z0-9.+-]{0,99}[a-z0-9+](=[a-z0-9.+~:*-]{1,100})?$"),
    AfterValidator(_apt_package),
]
Variable = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]{0,199}$")]
Label = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_./-]{0,199}$"), AfterValidator(_label)]
LISTED = BeforeValidator(_one_or_more)


class Additions(Frozen):
    """A field's description is the remedy that an error gives for it."""

    apt: Annotated[tuple[AptPackage, ...], LISTED] = Field((), description="List packages, as in `apt: [git, ffmpeg]`.")
    pip: Annotated[tuple[Requirement, ...], LISTED] = Field(
        (), description="List requirements as pip takes them, as in `pip: [tqdm, pandas==1.5.3]`."
    )
    requirements: Source | None = Field(None, description="Name a requirements file in the spec's folder.")
    constraints: Annotated[tuple[Requirement, ...], LISTED] = Field(
        (), description="List limits on packages that others require, as in `constraints: [numpy<2]`."
    )
    # Not in the lock, so that any mirror serves.
    indexes: Annotated[tuple[Index, ...], LISTED] = Field(
        (), exclude=True, description="List further package indexes by their http or https addresses."
    )
    env: Annotated[dict[Variable, Text], AfterValidator(_variables)] = Field(
        {}, description="Write `NAME: value` lines below it. A name has letters, digits and underscores."
    )
    labels: dict[Label, Text] = Field({}, description="Write `name: value` lines below it.")
    files: dict[Source, Folder] = Field(
        {}, alias="copy", description="Write `path in the spec's folder: /path/in/the/image` lines below it."
    )
    workdir: Folder | None = Field(None, description="Give an absolute path, as in `workdir: /app`.")
    run: Annotated[tuple[Text, ...], LISTED] = Field(
        (), description="List shell commands. Quote one that has `: ` in it. They run as root."
    )
    user: str | None = Field(
        None,
        pattern=r"^([a-z_][a-z0-9_-]{0,31}|[0-9]{1,9}(:[0-9]{1,9})?)$",
        description="Give a name in lower case, UID or UID:GID.",
    )
