"""Imports a package that builder has compiled, as a program would."""

import importlib
import importlib.util
import mmap
import os
from typing import Any, Dict, Iterator, List

from .owners import Owner, distributions


def imports(name: str, frameworks: List[str]) -> Iterator[Dict[str, Any]]:
    """Import its top packages and then each compiled module. Yield whether it is there, and how each went."""
    owner = next((each for each in distributions() if each.name == name), None)
    yield {"is_installed": bool(owner)}
    if not owner:
        return
    for framework in frameworks:
        importlib.import_module(framework)
    for module in _modules_of(owner):
        try:
            importlib.import_module(module)
        except (Exception, SystemExit) as error:
            is_of_loading = isinstance(error, (ImportError, SyntaxError)) or ".so" in str(error)
            yield {"module": module, "error": "{}: {}".format(type(error).__name__, error), "fatal": is_of_loading}
        else:
            yield {"module": module}


def _modules_of(owner: Owner) -> List[str]:
    tops, compiled = [owner.name.replace("-", "_")], []
    for path in filter(os.path.isfile, owner.libraries):
        parts = os.path.relpath(path, owner.root).split(os.sep)
        parts[-1] = parts[-1].partition(".")[0]
        if all(map(str.isidentifier, parts)):
            tops += parts[:-1][:1]
            if _holds(path, b"PyInit_" + parts[-1].encode() + b"\0"):
                compiled.append(".".join(parts))
    findable = [top for top in tops if top.isidentifier() and importlib.util.find_spec(top)]
    return sorted(set(findable + compiled))


def _holds(path: str, text: bytes) -> bool:
    if not os.path.getsize(path):
        return False
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.find(text) >= 0
