"""Imports a package that builder has compiled, as a program would."""

import importlib
import importlib.util
import mmap
import os
import sys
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


def extension_modules(owner: Owner) -> Dict[str, str]:
    """Return the path of each compiled module, by its name."""
    # A module has no version after its .so, which spares reading NVIDIA's gigabytes.
    libraries = [(name, path) for name, path in _importable_libraries(owner).items() if path.endswith(".so")]
    return {name: path for name, path in libraries if _holds(path, b"PyInit_" + name.split(".")[-1].encode() + b"\0")}


def _modules_of(owner: Owner) -> List[str]:
    tops = [owner.name.replace("-", "_")]
    tops += [name.partition(".")[0] for name in _importable_libraries(owner) if "." in name]
    findable = [top for top in tops if top.isidentifier() and importlib.util.find_spec(top)]
    return sorted({*findable, *extension_modules(owner)})


def _importable_libraries(owner: Owner) -> Dict[str, str]:
    """Return the libraries whose paths could be those of modules, by the names that these would have."""
    found = {}
    for path in filter(os.path.isfile, owner.libraries):
        *folders, file_name = os.path.relpath(path, owner.root).split(os.sep)
        parts = [*folders, file_name.partition(".")[0]]
        # Debian and some wheels have a module for each of several Pythons side by side.
        is_for_another_python = ".cpython-" in file_name and ".{}".format(sys.implementation.cache_tag) not in file_name
        if all(map(str.isidentifier, parts)) and not is_for_another_python:
            found[".".join(parts)] = path
    return found


def _holds(path: str, text: bytes) -> bool:
    if not os.access(path, os.R_OK) or not os.path.getsize(path):
        return False
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.find(text) >= 0
