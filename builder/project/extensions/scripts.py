"""What a setup.py says, together with the project's own modules that it imports. They are parsed and never run."""

import ast
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from builder.project.python_source import parse_python
from builder.support.errors import BadInput

MOST_FILES = 200
ABOUT_THE_PACKAGE = r"__\w+__|(?i:\w{0,60}version\w{0,60})"


@dataclass
class SetupScripts:
    files: list[Path] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    """Every name, attribute and keyword that they use."""
    texts: set[str] = field(default_factory=set)
    imported: set[str] = field(default_factory=set)
    """The top modules that are not the project's own."""

    @classmethod
    def of(cls, folder: Path) -> "SetupScripts":
        scripts = cls()
        pending = [folder / "setup.py"] if os.path.isfile(folder / "setup.py") else []
        while pending and len(scripts.files) < MOST_FILES:
            path = pending.pop(0)
            if path not in scripts.files:
                pending += scripts._read(path, folder)
        return scripts

    def _read(self, path: Path, folder: Path) -> list[Path]:
        """Add one file, and return the project's own that it imports."""
        self.files.append(path)
        own = []
        for node in ast.walk(parsed(path)):
            match node:
                case ast.Name(id=name) | ast.Attribute(attr=name) | ast.keyword(arg=str(name)):
                    self.names.add(name)
                case ast.Constant(value=str(text)):
                    self.texts.add(text)
                case ast.Import(names=modules):
                    for module in modules:
                        own += self._follow(module.name, [], folder)
                case ast.ImportFrom(module=parent, names=taken, level=level):
                    start = path.parents[min(level, len(path.parents)) - 1] if level else folder
                    if start.is_relative_to(folder):
                        own += self._follow(parent or "", [each.name for each in taken], start)
        return own

    def _follow(self, module: str, taken: list[str], start: Path) -> list[Path]:
        parts = module.split(".")
        file = _file_of(start.joinpath(*parts))
        inner = [found for name in taken if (found := _file_of(start.joinpath(*parts, name)))]
        if not file and not inner and module:
            self.imported.add(parts[0])
        # For its version alone, a package's whole code does not count as part of its build.
        is_only_asked_about = taken and all(re.fullmatch(ABOUT_THE_PACKAGE, name) for name in taken)
        if file and not (file.name == "__init__.py" and is_only_asked_about):
            return [file, *inner]
        return inner


def parsed(path: Path) -> ast.Module:
    """Return the file's tree, which is empty if it is not Python 3."""
    if os.path.isfile(path):
        with suppress(BadInput):
            return parse_python(path)
    return ast.Module([], [])


def _file_of(module: Path) -> Path | None:
    return next(filter(os.path.isfile, [module / "__init__.py", module.parent / f"{module.name}.py"]), None)
