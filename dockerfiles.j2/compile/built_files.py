"""Finds what a package's build has made in site-packages, while its Python code is in the project's folder.

So a mounted folder hides nothing that was compiled, and a stale library that lies in it is not taken.
"""

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder

SITE_PACKAGES = os.path.dirname(__file__)


class BuiltFiles:
    def __init__(self, files: "list[str]", opened_by_path: "list[str]") -> None:
        self.modules = {_module_of(path) for path in files if path.endswith((".so", ".py"))}
        self.with_libraries = {_module_of(os.path.dirname(path)) for path in opened_by_path}

    def find_spec(self, name: str, path: "Sequence[str] | None" = None, target: object = None) -> "ModuleSpec | None":
        place = os.path.join(SITE_PACKAGES, *name.split("."))
        if name in self.modules:
            return PathFinder.find_spec(name, [os.path.dirname(place)])
        spec = PathFinder.find_spec(name, path) if name in self.with_libraries else None
        if spec and spec.has_location:
            # Such a package looks for its libraries beside its __file__. Its code is still read from the folder.
            spec.origin = os.path.join(place, "__init__.py")
        return spec


def serve(files: "list[str]", opened_by_path: "list[str]") -> None:
    sys.meta_path.insert(0, BuiltFiles(files, opened_by_path))


def _module_of(path: str) -> str:
    return path.partition(".")[0].replace("/", ".")
