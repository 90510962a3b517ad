"""Where prebuilt images are published. builder knows no such address of its own."""

import re
from pathlib import Path

import tomli

from builder.support.errors import BadInput
from builder.support.files import read_text

REPOSITORY_PART = r"[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*"
HOST = r"localhost(?::\d+)?|[a-z0-9-]+(?:\.[a-z0-9-]+)+(?::\d+)?|[a-z0-9-]+:\d+"


def find_registry(given: str | None) -> str | None:
    """The repository that the option or the variable names, or else the project's pyproject.toml."""
    text, where = (given, "--registry or BUILDER_REGISTRY") if given else _of_project()
    if text is None:
        return None
    # GitHub gives an owner's name in its own case, which registries refuse.
    name = re.sub(r"^https?://", "", str(text).strip().lower()).rstrip("/")
    if len(name) > 200 or not re.fullmatch(rf"(?:{HOST})(?:/{REPOSITORY_PART})*", name):
        remedy = "Write a host and a repository with no tag, as in `ghcr.io/team/gpu`. Log in with `docker login`."
        raise BadInput(f"{re.sub('.*@', '', name)[:80]!r} is not a registry", remedy, where=where)
    return name if "/" in name else f"{name}/builder"


def require_registry(given: str | None) -> str:
    if not (registry := find_registry(given)):
        remedy = "Give --registry, set BUILDER_REGISTRY, or write `registry` under [tool.builder] in pyproject.toml."
        raise BadInput("no registry is named", remedy)
    return registry


def _of_project() -> tuple[object, str]:
    for path in (folder / "pyproject.toml" for folder in [Path.cwd(), *Path.cwd().parents]):
        if path.is_file() and "builder" in (text := read_text(path)):
            try:
                return tomli.loads(text).get("tool", {}).get("builder", {}).get("registry"), str(path)
            except (tomli.TOMLDecodeError, AttributeError, RecursionError) as error:
                raise BadInput(f"cannot read [tool.builder] in {path}", "Correct it.", details=[str(error)]) from None
    return None, ""
