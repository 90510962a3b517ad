"""Where prebuilt images are published. builder knows no such address of its own."""

import re
from pathlib import Path

import tomli

from builder.support.errors import BadInput
from builder.support.files import read_text

REPOSITORY_PART = r"[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*"
REPOSITORY = rf"(?:[\w.-]+:\d+/)?{REPOSITORY_PART}(?:/{REPOSITORY_PART})*"
HOST = r"localhost(?::\d+)?|[a-z0-9-]+(?:\.[a-z0-9-]+)+(?::\d+)?|[a-z0-9-]+:\d+"
MAX_LENGTH = 200


def find_registry(given: str | None) -> str | None:
    """Return the repository that the option or the variable names, or else the project's pyproject.toml."""
    if given:
        return _repository_name(given, where="--registry or BUILDER_REGISTRY")
    for folder in (Path.cwd(), *Path.cwd().parents):
        path = folder / "pyproject.toml"
        # One that cannot be about builder is not parsed, so that its faults stop nothing.
        if path.is_file() and "builder" in read_text(path):
            return _registry_in(path)
    return None


def require_registry(given: str | None) -> str:
    registry = find_registry(given)
    if not registry:
        remedy = "Give --registry, set BUILDER_REGISTRY, or write `registry` under [tool.builder] in pyproject.toml."
        raise BadInput("no registry is named", remedy)
    return registry


def _registry_in(pyproject: Path) -> str | None:
    try:
        tools = tomli.loads(read_text(pyproject)).get("tool", {})
        setting = tools.get("builder", {}).get("registry")
    except (tomli.TOMLDecodeError, AttributeError, RecursionError) as error:
        raise BadInput(f"cannot read [tool.builder] in {pyproject}", "Correct it.", details=[str(error)]) from None
    if setting is None:
        return None
    return _repository_name(str(setting), where=str(pyproject))


def _repository_name(text: str, where: str) -> str:
    """Return HOST/REPOSITORY for what a user wrote. A host alone gets the repository `builder`."""
    # GitHub gives an owner's name in its own case, which registries refuse.
    name = text.strip().lower()
    name = re.sub(r"^https?://", "", name).rstrip("/")
    if len(name) > MAX_LENGTH or not re.fullmatch(rf"(?:{HOST})(?:/{REPOSITORY_PART})*", name):
        _login, _, shown = name.rpartition("@")
        remedy = "Write a host and a repository with no tag, as in `ghcr.io/team/gpu`. Log in with `docker login`."
        raise BadInput(f"{shown[:80]!r} is not a registry", remedy, where=where)
    if "/" not in name:
        return f"{name}/builder"
    return name
