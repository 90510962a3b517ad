"""The keys of image.yaml that extend an image. Their types keep a user's text from becoming a command."""

import re
from typing import Annotated, Any

from packaging.utils import canonicalize_name
from pydantic import AfterValidator, BeforeValidator, Field

from builder.gpus.cards import gpu_named_by_user
from builder.project.dependencies import ADDRESS, parse_requirement
from builder.support.errors import BadInput
from builder.support.fields import Frozen
from builder.support.secrets import LOGIN

GPU_PACKAGES = (
    r"(libcudnn|libnvinfer|libnvidia-|libnccl|libcu(blas|fft|rand|solver|sparse|dart)|tensorrt|cudnn"
    r"|nvidia-(driver|cuda|cudnn|utils)|cuda-(toolkit|cudart|libraries|drivers|runtime|compat|\d)).*|cuda"
)
INDEX = r"^https?://[A-Za-z0-9_.:/~%+@=\[\]-]+$"
LOCAL_PATH = r"^[\w .,+@=/-]+$"
SECRET_IN_QUERY = r"[?&](\w*token|\w*key|password)="
# It begins with a slash, a backslash, a tilde or a Windows drive.
ABSOLUTE_PATH = r"[/\\~]|\w:"
# All but the line feed and the tab, with what ends a line for some programs or makes text show in another order.
# `isprintable` would also refuse the joiners of emoji, wide spaces, and any letter that is newer than this Python.
CONTROL_CHARACTER = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
SEARCH_PATHS = ("PATH", "LD_LIBRARY_PATH")
"""The variables whose folders go before the image's own."""
EMPTY_ENTRY_FIX = "Give only folders, with one colon between them, or remove the variable. The image's own follow them."


def has_empty_entry(search_path: str) -> bool:
    """Return whether a search path has an empty entry, which programs take for the working folder."""
    return "" in search_path.split(":")


def _check_no_login(text: str) -> str:
    if re.search(f"{LOGIN}|{SECRET_IN_QUERY}", text, re.IGNORECASE):
        raise ValueError("an address holds a credential, which would reach the image's history; put it in ~/.netrc")
    return text


def _check_requirement(text: str) -> str:
    _check_no_login(text)
    if re.fullmatch(ADDRESS, text):
        return text
    try:
        requirement = parse_requirement(text, "")
    except BadInput:
        raise ValueError(f"{text[:60]!r} is not a requirement") from None
    if requirement.url and not re.fullmatch(ADDRESS, requirement.url):
        raise ValueError(f"{requirement.name} points at a local file; use `copy` and `run` for it")
    return text


def _check_no_gpu_package(text: str) -> str:
    name, _, _version = text.partition("=")
    if re.fullmatch(GPU_PACKAGES, name):
        raise ValueError(f"{text} would replace the image's GPU libraries; `nvcc: true` adds nvcc and headers")
    return text


def _check_printable(text: str) -> str:
    if re.search(CONTROL_CHARACTER, text):
        raise ValueError(f"{text[:60]!r} holds a control character")
    return text


def _check_nothing_to_expand(variables: dict[str, str]) -> dict[str, str]:
    for name in SEARCH_PATHS:
        if "$" in variables.get(name, ""):
            raise ValueError(f"nothing is expanded in {name}; give only the folders to put before the image's")
    return variables


def _check_not_builders_label(name: str) -> str:
    if name.lower().startswith("builder."):
        raise ValueError("labels that begin with `builder.` are builder's own")
    return name


def _check_in_spec_folder(path: str) -> str:
    parts = re.split(r"[/\\]", path)
    if re.match(ABSOLUTE_PATH, path) or ".." in parts:
        raise ValueError(f"{path[:60]!r} is outside the spec's folder")
    return path


def _check_gpu(name: str) -> str:
    if re.search("[,;]", name):
        raise ValueError(f"{name[:60]!r} is several GPUs in one")
    try:
        gpu_named_by_user(name)
    except BadInput as error:
        raise ValueError(error.summary) from None
    return _check_printable(name)


def _in_lower_case(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _as_settings_by_name(value: Any) -> Any:
    names = _as_list(value)
    if isinstance(names, list) and all(isinstance(name, str) for name in names):
        return {name: {} for name in names}
    return {name: settings or {} for name, settings in value.items()} if isinstance(value, dict) else value


ANY_CASE = BeforeValidator(_in_lower_case)
Text = Annotated[str, Field(max_length=20_000), AfterValidator(_check_printable)]
Source = Annotated[str, Field(min_length=1), AfterValidator(_check_printable), AfterValidator(_check_in_spec_folder)]
LocalPath = Annotated[Source, Field(pattern=LOCAL_PATH)]
Folder = Annotated[str, Field(pattern=r"^/[\w .,+@=/-]*$", max_length=500)]
Requirement = Annotated[str, AfterValidator(_check_requirement)]
Index = Annotated[str, AfterValidator(_check_no_login), Field(pattern=INDEX)]
AptPackage = Annotated[
    str,
    ANY_CASE,
    Field(pattern=r"^[a-z0-9][a-z0-9.+-]{0,99}[a-z0-9+](=[a-z0-9.+~:*-]{1,100})?$"),
    AfterValidator(_check_no_gpu_package),
]
Variable = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]{0,199}$")]
Label = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_./-]{0,199}$"), AfterValidator(_check_not_builders_label)]
Gpu = Annotated[str, Field(max_length=100), AfterValidator(_check_gpu)]
PackageName = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$"), AfterValidator(canonicalize_name)]
ONE_OR_MORE = BeforeValidator(_as_list)


class CompileSettings(Frozen):
    """What holds only in the stage that compiles one package."""

    env: dict[Variable, Text] = {}  # noqa: RUF012
    pip: Annotated[tuple[Requirement, ...], ONE_OR_MORE] = ()
    apt: Annotated[tuple[AptPackage, ...], ONE_OR_MORE] = ()
    kernels: bool | None = None
    """Whether it must come out with GPU code. By default its files tell."""
    skip: bool = False
    """Whether it gets no stage, and is installed like a package with no CUDA code."""


class Additions(Frozen):
    """A field's description is the remedy that an error gives for it."""

    apt: Annotated[tuple[AptPackage, ...], ONE_OR_MORE] = Field(
        (), description="List packages, as in `apt: [git, ffmpeg]`."
    )
    pip: Annotated[tuple[Requirement, ...], ONE_OR_MORE] = Field(
        (), description="List requirements as pip takes them, as in `pip: [tqdm, pandas==1.5.3]`."
    )
    requirements: Source | None = Field(None, description="Name a requirements file in the spec's folder.")
    constraints: Annotated[tuple[Requirement, ...], ONE_OR_MORE] = Field(
        (), description="List limits on packages that others require, as in `constraints: [numpy<2]`."
    )
    overrides: Annotated[tuple[Requirement, ...], ONE_OR_MORE] = Field(
        (), description="List what is to replace other packages' requirements, as in `overrides: [sympy==1.12]`."
    )
    later: Annotated[tuple[Requirement, ...], ONE_OR_MORE] = Field(
        (), description="List the packages that may be later than `as_of`, as in `later: [rdkit==2022.3.5]`."
    )
    libraries: Annotated[tuple[Requirement, ...], ONE_OR_MORE] = Field(
        (), description="List NVIDIA's wheels of another major, as in `libraries: [nvidia-cudnn-cu12==8.*]`."
    )
    local: Annotated[tuple[LocalPath, ...], ONE_OR_MORE] = Field(
        (), description="List the folders or wheels of the project's own packages, as in `local: [., libs/core]`."
    )
    gpus: Annotated[tuple[Gpu, ...], ONE_OR_MORE] = Field(
        (), description='List the cards to compile for, or their compute capabilities, as in `gpus: [A100, "8.9"]`.'
    )
    compile: Annotated[dict[PackageName, CompileSettings], BeforeValidator(_as_settings_by_name)] = Field(
        {},
        description="Write a package's name below it, and below that its `env`, `pip`, `apt`, `kernels` or `skip`, "
        "as in `compile: {mmcv: {env: {MAX_JOBS: 2}}}`.",
    )
    nvcc: bool | None = Field(
        None, description="Write true to keep nvcc in the image, or false to leave it out. Or let the packages decide."
    )
    # These two are not in the lock, so that any mirror serves.
    indexes: Annotated[tuple[Index, ...], ONE_OR_MORE] = Field(
        (), exclude=True, description="List further package indexes by their http or https addresses."
    )
    find_links: Annotated[tuple[Index, ...], ONE_OR_MORE] = Field(
        (), exclude=True, description="List pages of links to wheels by their http or https addresses."
    )
    env: Annotated[dict[Variable, Text], AfterValidator(_check_nothing_to_expand)] = Field(
        {}, description="Write `NAME: value` lines below it. A name has letters, digits and underscores."
    )
    labels: dict[Label, Text] = Field({}, description="Write `name: value` lines below it.")
    files: dict[Source, Folder] = Field(
        {}, alias="copy", description="Write `path in the spec's folder: /path/in/the/image` lines below it."
    )
    workdir: Folder | None = Field(None, description="Give an absolute path, as in `workdir: /app`.")
    run: Annotated[tuple[Text, ...], ONE_OR_MORE] = Field(
        (), description="List shell commands. Quote one that has `: ` in it. They run as root."
    )
    user: str | None = Field(
        None,
        pattern=r"^([a-z_][a-z0-9_-]{0,31}|[0-9]{1,9}(:[0-9]{1,9})?)$",
        description="Give a name in lower case, UID or UID:GID.",
    )
