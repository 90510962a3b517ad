"""setuptools' setup.py, which is parsed and never run."""

import ast
import re
from pathlib import Path
from typing import Any

from packaging.specifiers import InvalidSpecifier

from builder.project.dependencies import NO_PARTS, Dependencies, OptionalParts
from builder.project.manifests.layout import package_dir_folders
from builder.project.manifests.manifest import Manifest
from builder.project.manifests.parts import read_manifest
from builder.project.manifests.sources import Index
from builder.project.pip.markers import with_markers
from builder.project.python_source import parse_python
from builder.project.setup.expressions import TooMuchWork
from builder.project.setup.script import Script
from builder.project.setup.setup_cfg import read_sections
from builder.project.setup.values import MORE, UNKNOWN, File, Packages, as_items, file_named
from builder.support.secrets import without_secrets
from builder.support.words import some_of

# A script is followed twice, with other answers to its open questions. What then differs gets a note.
USUAL_PYTHON, OLD_PYTHON = (3, 11), (3, 8)
FOR_SIDE_WORK = r"dev|test|doc|lint|build|optional|extra|cpu|rocm|tpu"
REMEDY = "Add what is missing to `pip` in image.yaml."


def read_setup_py(path: Path, parts: OptionalParts = NO_PARTS) -> Dependencies:
    """Return the package's dependencies with these extras, or with the one for the GPU if none is named."""
    return read_manifest(setup_py_manifest(path), parts)


def setup_py_manifest(path: Path) -> Manifest:
    tree = parse_python(path)
    script = Script(path.parent, False, USUAL_PYTHON)
    try:
        keywords = script.follow(tree)
        otherwise = Script(path.parent, True, OLD_PYTHON).follow(tree) or {}
    except (TooMuchWork, RecursionError):
        keywords = otherwise = {MORE: UNKNOWN}
    manifest = Manifest(path, is_package=keywords is not None)
    keywords = keywords or {}
    manifest.name, manifest.version = _text(keywords.get("name")), _text(keywords.get("version"))
    _add_required(keywords, otherwise, tree, manifest)
    _add_extras(keywords.get("extras_require") or {}, otherwise.get("extras_require"), manifest)
    _note_filtered(script.filtered, manifest)
    _add_python(keywords.get("python_requires") or "", manifest)
    _add_layout(keywords, manifest)
    pages = [link for link in _lines(keywords.get("dependency_links"))[0] if re.fullmatch(r"https?://[^#]*", link)]
    manifest.sources.indexes += [Index(page, is_flat=True) for page in pages]
    manifest.build_requires, _ = _lines(keywords.get("setup_requires"))
    return manifest


def _add_required(keywords: dict[str, Any], otherwise: dict[str, Any], tree: ast.Module, manifest: Manifest) -> None:
    path, notes = manifest.path, manifest.asked.notes
    manifest.required, is_whole = _lines(keywords.get("install_requires", keywords.get(MORE)))
    manifest.tells_all_required = is_whole
    if not is_whole:
        named = [file for text in _texts_in(tree) if (file := file_named(text, path.parent))]
        main = [file.path for file in named if "req" in file.path.lower() and not re.search(FOR_SIDE_WORK, file.path)]
        if main and not any(line.startswith("-r ") for line in manifest.required):
            manifest.required.append(f"-r {main[0]}")
            notes.append(f"Only running {path} would tell its requirements. Took {main[0]}, which it names.")
        else:
            notes.append(f"Only running {path} would tell all of its requirements. {REMEDY}")
    others = [line for line in _lines(otherwise.get("install_requires"))[0] if line not in manifest.required]
    if others:
        listed = without_secrets(", ".join(others))[:300]
        notes.append(f"Left out {listed}, which {path} requires only on some machines or Pythons. {REMEDY}")


def _add_extras(extras: Any, otherwise: Any, manifest: Manifest) -> None:
    extras = dict(extras) if isinstance(extras, dict) else {MORE: UNKNOWN}
    may_have_more = isinstance(otherwise, dict) and otherwise.keys() - extras.keys()
    if extras.pop(MORE, None) or may_have_more:
        manifest.asked.notes.append(f"Only running {manifest.path} would tell which extras it has. {REMEDY}")
    unclear = []
    for key, value in extras.items():
        lines, is_whole = _lines(value)
        # setuptools takes a marker after the name, and with no name the lines are required.
        name, _, marker = key.partition(":")
        if marker:
            lines = [line if ";" in line else with_markers(line, [marker]) for line in lines]
        if name:
            manifest.add_extra(name, lines)
        else:
            manifest.required += lines
        if not is_whole:
            unclear.append(key)
    if unclear:
        manifest.asked.notes.append(f"Only running {manifest.path} would tell all of the extras {', '.join(unclear)}.")


def _note_filtered(files: set[File], manifest: Manifest) -> None:
    lines = manifest.required + [line for extra in manifest.extras.values() for line in extra.lines]
    if taken := sorted(file.path for file in files if f"-r {file.path}" in lines):
        manifest.asked.notes.append(
            f"Took all of {some_of(taken)}, though {manifest.path} may leave some of the lines out."
        )


def _add_python(versions: Any, manifest: Manifest) -> None:
    try:
        # Older setuptools took >=3.6.*.
        manifest.asked.python &= re.sub(r"([<>]=?\s?[\d.]{1,9})\.\*", r"\1", _text(versions) or "")
    except InvalidSpecifier:
        versions = UNKNOWN
    if not isinstance(versions, str):
        manifest.asked.notes.append(f"Could not work out python_requires in {manifest.path}. --python chooses one.")


def _add_layout(keywords: dict[str, Any], manifest: Manifest) -> None:
    package_dir, packages = keywords.get("package_dir"), keywords.get("packages")
    if isinstance(package_dir, dict):
        manifest.import_from = package_dir_folders({key: each for key, each in package_dir.items() if _text(each)})
    elif isinstance(packages, Packages) and _text(packages.where):
        manifest.import_from = [packages.where]
    groups = keywords.get("entry_points")
    if isinstance(groups, str):
        sections = read_sections("\n".join(_lines(groups)[0]), manifest.path)
        groups = {group: [f"{name}={to}" for name, to in targets.items()] for group, targets in sections.items()}
    if isinstance(groups, dict):
        for group, lines in groups.items():
            manifest.add_entry_points(group, _lines(lines)[0])


def _lines(value: Any) -> tuple[list[str], bool]:
    """Return pip's lines for a list, a text or a file, and whether those are all that it holds."""
    lines, is_whole = [], True
    for item in dict.fromkeys(each if isinstance(each, str | File | None) else UNKNOWN for each in as_items(value)):
        if isinstance(item, File):
            lines.append(f"-r {item.path}")
        elif isinstance(item, str):
            lines += [line.strip() for line in item.splitlines() if line.strip()]
        elif item is not None:
            is_whole = False
    return lines, is_whole


def _text(value: Any) -> str | None:
    return value if isinstance(value, str) else None


def _texts_in(tree: ast.Module) -> list[str]:
    return [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str)]
