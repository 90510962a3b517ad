"""Finds the packages that hold GPU code, or link NVIDIA's libraries or a framework. It imports none of them."""

import glob
import os
import sys
from typing import Any, Dict, List, Optional, Set

from .binary import (
    SHARED_LIBRARY,
    examine_package,
    has_fat_binary_section,
    is_library_wheel,
    is_meant_to_load,
    is_nvidias,
)
from .owners import Owner, conda_packages, distributions, matches

Package = Dict[str, Any]


def find(frameworks: Dict[str, str], left_out: List[str], profiled: List[str]) -> List[Package]:
    """Describe them, less those `left_out`. One that is `profiled` counts whatever it holds. Both are globs.

    `frameworks` is as for `examine_package`.
    """
    found = []
    owned: Set[str] = set()
    for owner in distributions():
        owned.update(map(os.path.realpath, owner.libraries))
        if matches(owner.name, left_out) or is_library_wheel(owner.name, list(owner.libraries)):
            continue
        package = _describe(owner, _libraries_of(owner), frameworks)
        if package["binaries"] or matches(owner.name, profiled):
            found.append(package)
    # Of what conda installs beside Python's packages, many have an optional part for CUDA. Only GPU code counts.
    for owner in conda_packages():
        unowned = [path for path in _libraries_of(owner) if os.path.realpath(path) not in owned]
        paths = [path for path in unowned if _is_in_lib_or_bin(path, owner.root) and _holds_kernels(path)]
        if paths and not matches(owner.name, left_out):
            found.append(_describe(owner, paths, frameworks))
    return found


def find_unowned(folders: List[str]) -> List[Package]:
    """Describe each library with GPU code in these folders and the usual ones, as a package of no known version."""
    usual = [*os.environ.get("LD_LIBRARY_PATH", "").split(":"), os.path.join(sys.prefix, "lib")]
    found = {}
    for folder in filter(os.path.isabs, folders + usual):
        for path in sorted(glob.glob(os.path.join(glob.escape(folder), "*.so*"))):
            if SHARED_LIBRARY.search(path) and _holds_kernels(path):
                name = os.path.basename(path).partition(".so")[0]
                found[name] = _describe(Owner(name, "unknown", folder, {}, []), [path], {})
    return list(found.values())


def _is_in_lib_or_bin(path: str, prefix: str) -> bool:
    """Return False for a library of a tool that has a folder of its own, as NVIDIA's profilers have."""
    return os.path.relpath(os.path.dirname(path), prefix) in ("lib", "bin")


def _holds_kernels(path: str) -> bool:
    return not is_nvidias(os.path.basename(path)) and has_fat_binary_section(path)


def _libraries_of(owner: Owner) -> List[str]:
    """Return the files that are libraries for this processor, or were. Of several links to one, the first counts."""
    by_file: Dict[str, str] = {}
    for path, size in owner.libraries.items():
        if os.path.isfile(path) and is_meant_to_load(path, size):
            by_file.setdefault(os.path.realpath(path), path)
    return list(by_file.values())


def _describe(owner: Owner, paths: List[str], frameworks: Dict[str, str]) -> Package:
    binaries = examine_package(paths, frameworks)
    for binary in binaries:
        binary["module"] = _package_that_holds(binary["path"], owner.root)
    return {
        "name": owner.name,
        "version": owner.version,
        "root": owner.root,
        "requirements": owner.requirements,
        "binaries": binaries,
        "gone": [path for path in owner.libraries if not os.path.exists(path)],
    }


def _package_that_holds(path: str, root: str) -> Optional[str]:
    """Return the name of the innermost Python package around a file. Importing it may prepare the file's loading."""
    folders = os.path.relpath(path, root).split(os.sep)[:-1]
    for count in range(len(folders), 0, -1):
        is_package = os.path.exists(os.path.join(root, *folders[:count], "__init__.py"))
        if is_package and all(map(str.isidentifier, folders[:count])):
            return ".".join(folders[:count])
    return None
