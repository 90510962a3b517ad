"""Loads the compiled packages that have nothing to do with the GPU, each in a process of its own."""

import ctypes
import importlib
import os
import signal
import traceback
from functools import partial
from typing import Any, Dict, Iterator, List

from .compiled import extension_modules
from .forking import Result, run_apart
from .owners import Owner, distributions, matches

IMPORT_SECONDS = 40


def load_all(left_out: List[str], imported: List[str]) -> Iterator[Dict[str, Any]]:
    """Answer once at the start, then once for each package. Those `left_out` are globs.

    Importing is slow, so a package that is not among the `imported` is that only if one of its modules does not open.
    """
    yield {}
    for owner in distributions():
        if matches(owner.name, left_out):
            continue
        modules = extension_modules(owner)
        if modules or (owner.libraries and owner.name in imported):
            yield dict(_load(owner, modules, owner.name in imported), name=owner.name, version=owner.version)


def _load(owner: Owner, modules: Dict[str, str], must_import: bool) -> Result:
    _, opened = run_apart([], [partial(_open, path) for path in modules.values()])
    unopened = [module for module, result in zip(modules, opened) if result]
    if not unopened and not must_import:
        return {}
    names = _top_packages(owner)
    # PyQt's top imports with none of its modules. Where only a few fail, they are optional parts, as Numba's are.
    if len(unopened) > len(modules) / 2:
        names += unopened[:1]
    results, _ = run_apart([partial(_import, name) for name in names], [])
    return next(filter(None, results), {})


def _top_packages(owner: Owner) -> List[str]:
    """Return the outermost package around each of its libraries, and any module of its own name, such as vtk."""
    name = owner.name.replace("-", "_")
    paths = [os.path.join(owner.root, name + ending) for ending in (".py", "/__init__.py")]
    tops = {name} if any(map(os.path.exists, paths)) else set()
    for path in owner.libraries:
        folders = os.path.relpath(path, owner.root).split(os.sep)[:-1]
        for count in range(1, len(folders) + 1):
            if not folders[count - 1].isidentifier():
                break
            if os.path.exists(os.path.join(owner.root, *folders[:count], "__init__.py")):
                tops.add(".".join(folders[:count]))
                break
    return sorted(tops)


def _open(path: str) -> Result:
    try:
        ctypes.CDLL(path, os.RTLD_NOW)
    except OSError as error:
        return {"error": str(error)}
    return {}


def _import(module: str) -> Result:
    signal.alarm(IMPORT_SECONDS)
    try:
        importlib.import_module(module)
    except (Exception, SystemExit) as error:
        return {"log": traceback.format_exc(), "is_of_loading": isinstance(error, ImportError)}
    return {}
