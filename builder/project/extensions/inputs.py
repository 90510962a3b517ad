"""The files from which one of the project's own packages is compiled.

A change to any of them compiles it again. So the Python code, the prose and the lists of dependencies are left out, or
stand-ins take their places where the build would miss them.
"""

import ast
import os
import re
from collections.abc import Sequence
from pathlib import Path

import tomli_w

from builder.project.extensions.files import SIDE_WORK, files_in, text_if_readable
from builder.project.extensions.scripts import ABOUT_THE_PACKAGE, SetupScripts, parsed
from builder.project.toml import open_toml
from builder.support.files import MAX_BYTES

NATIVE = (
    r".*\.(c|cc|cpp|cxx|cu|cuh|h|hh|hpp|hxx|inl|inc|ipp|tpp|tcc|def|i|ptx|pyx|pxd|pxi|f|f90|s|a|lds?|map|in|jinja2?)"
)
BUILD_SCRIPT = r"setup\.cfg|cmakelists\.txt|.*\.(cmake|mk)|(gnu)?makefile|meson(\.build|\.options|_options\.txt)"
PROSE_OR_LIST = r"(readme|licen[cs]e|copying|notice|authors|change(s|log)|history)[^/]*|.*\.(md|rst)|.*req.{0,99}\.txt"
USUAL_PROSE = r"README|LICEN[CS]E|requirements\.txt"
# Their headers have no suffix.
HEADER_FOLDERS = ("include", "Eigen")
WORD = r"[\w.+-]+"
LISTS_OF_DEPENDENCIES = ("dependencies", "optional-dependencies")

Inputs = dict[str, str | Path]
"""By path from the project's folder: a file, or the text that stands in for it."""


def compile_inputs(root: Path, path: str, other_packages: Sequence[str]) -> Inputs:
    """Return the inputs of the package at `path`, which the `other_packages` that are compiled have no part in."""
    root = root.resolve()
    folder = root / path
    scripts = SetupScripts.of(folder)
    files = list(files_in(folder))
    build_texts = [*scripts.texts, *(text_if_readable(file) for file in files if _is_build_script(file))]
    words = {word for text in [*build_texts, _pyproject(folder)] for word in re.findall(WORD, text)}
    if ".." in words:
        files += [file for file in files_in(root) if _is_native(file) and not file.is_relative_to(folder)]
    others = [root / other for other in other_packages if not folder.is_relative_to(root / other)]
    files = [file for file in files if not any(file.is_relative_to(other) for other in others)]

    around_sources = {parent for file in files if _is_native(file) for parent in file.parents}
    inputs: Inputs = {}
    for file in files:
        content = _content(file, folder, scripts, words, around_sources)
        if isinstance(content, Path) and os.path.isfile(file):
            content = file.resolve() if file.resolve().is_relative_to(root) else None
        if content is not None:
            inputs[file.relative_to(root).as_posix()] = content
    return inputs


def python_code_in(folder: Path, name: str) -> list[Path]:
    """Return the modules of the packages in a folder, and the module or folder that has the distribution's name."""
    modules = [path for path in files_in(folder) if path.suffix == ".py" and not path.is_symlink()]
    tops = {path.parent.name for path in modules if path.name == "__init__.py" and path.parent.parent == folder}
    tops = {top for top in tops if not re.fullmatch(SIDE_WORK, top)} | {name.replace("-", "_")}
    return [path for path in modules if path.relative_to(folder).parts[0].removesuffix(".py") in tops]


def _content(
    file: Path, folder: Path, scripts: SetupScripts, words: set[str], around_sources: set[Path]
) -> str | Path | None:
    """Return the file, or its stand-in, or None if the build does not read it."""
    if file in scripts.files or _is_native(file) or _is_build_script(file) or os.path.isdir(file):
        return file
    if file == folder / "pyproject.toml":
        return _pyproject(folder)
    if file.name == "__init__.py":
        is_named = any(file.parent.name in word.replace("-", "_").split(".") for word in words)
        return _facts_in(file) if is_named or file.parent in around_sources else None
    is_named = file.name in words
    if re.fullmatch(PROSE_OR_LIST, file.name.lower()) or file.parent.name == "requirements":
        is_usual = file.parent.name == "requirements" or re.match(USUAL_PROSE, file.relative_to(folder).as_posix())
        return "" if is_named or is_usual else None
    if is_named or file.stem.strip("_").lower() in ("version", "about"):
        return file if os.path.isfile(file) and file.stat().st_size <= MAX_BYTES and file.suffix != ".so" else None
    return None


def _is_native(file: Path) -> bool:
    is_bare_header = not file.suffix and any(part in HEADER_FOLDERS for part in file.parts[-4:-1])
    return is_bare_header or bool(re.fullmatch(NATIVE, file.name.lower()) and not file.name.startswith("requirements"))


def _is_build_script(file: Path) -> bool:
    return bool(re.fullmatch(BUILD_SCRIPT, file.name.lower()))


def _facts_in(module: Path) -> str:
    """Return the lines such as `__version__ = "1.0"`, for which set-up scripts read a package's first module."""
    source = text_if_readable(module)
    lines = []
    for node in parsed(module).body:
        match node:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant() | ast.Tuple())
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.Constant())
            ) if re.fullmatch(ABOUT_THE_PACKAGE, name) and name != "__all__":
                lines.append(f"{ast.get_source_segment(source, node)}\n")
            case ast.ImportFrom(module=str(inner)) if re.fullmatch(r"(\w+\.)?_*(version|about)_*", inner):
                lines.append(f"{ast.unparse(node)}\n")
    return "".join(lines)


def _pyproject(folder: Path) -> str:
    """Return the pyproject.toml without what it says of dependencies, or nothing if there is none."""
    if not os.path.isfile(folder / "pyproject.toml"):
        return ""
    with open_toml(folder / "pyproject.toml") as data:
        kept = {key: value for key, value in data.items() if key != "dependency-groups"}
        for key in LISTS_OF_DEPENDENCIES:
            kept.get("project", {}).pop(key, None)
        kept.get("tool", {}).pop("uv", None)
        return tomli_w.dumps(kept)
