"""Finds what is installed, without importing it."""

import csv
import glob
import os
import re
import sys
import sysconfig
from typing import Any, Dict, Iterator, List, Optional

from .elf import DT_SONAME, dynamic_strings, is_whole

NOT_SEARCHED = ("/proc", "/sys", "/dev", "/usr/share", "/usr/include")
USUAL_FOLDERS = ("/usr/local/cuda*/lib64", "/usr/local/lib", "/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/opt/*/lib*")
NAMES_NOT_SEARCHED = ("include", "__pycache__", "pkgs", ".cache")
# Below each entry of sys.path.
WHEELS_FOLDERS = ("/nvidia/*/lib", "/tensorrt*", "/*/lib")
METADATA_FOLDER = r"(?P<name>.{1,200}?)-(?P<version>\d[^-]*)(-.*)?\.(dist|egg)-info$"


def distributions(packages: Dict[str, str]) -> List[Dict[str, Any]]:
    """Describe those of the projects that are installed, in the order of sys.path.

    `packages` gives each project's top folder, for installers that list no files.
    """
    found = []
    for root in filter(None, sys.path):
        for folder in sorted(glob.glob(os.path.join(glob.escape(root), "*.*-info"))):
            named = re.match(METADATA_FOLDER, os.path.basename(folder))
            if not named:
                continue
            name = re.sub(r"[-_.]+", "-", named.group("name")).lower()
            if name not in packages:
                continue
            sizes = _recorded_sizes(folder)
            paths = list(sizes) or _walk(root, [packages[name], os.path.basename(folder)])
            changed = [path for path, size in sizes.items() if _has_changed(root, path, size)]
            version = named.group("version")
            found.append({"name": name, "version": version, "root": root, "files": paths, "changed": len(changed)})
    return found


def _recorded_sizes(folder: str) -> Dict[str, str]:
    if not os.path.exists(os.path.join(folder, "RECORD")):
        return {}
    with open(os.path.join(folder, "RECORD"), encoding="utf-8", errors="replace", newline="") as file:
        return {row[0]: row[-1] for row in csv.reader(file) if row}


def _has_changed(root: str, path: str, size: str) -> bool:
    """Return whether a library is gone or has another size. Libraries are few, and are what two builds differ in."""
    if ".so" not in path or not size.isdigit():
        return False
    file = os.path.join(root, path)
    return not os.path.exists(file) or os.path.getsize(file) != int(size)


def _walk(root: str, folders: List[str]) -> List[str]:
    """Return every file in these folders of `root`, relative to it."""
    paths = []
    for folder in folders:
        for parent, _, names in os.walk(os.path.join(root, folder), followlinks=True):
            paths += [os.path.relpath(os.path.join(parent, name), root) for name in names]
    return paths


def interpreter() -> Dict[str, Any]:
    return {"version": "{}.{}".format(*sys.version_info), "headers": sysconfig.get_paths()["include"]}


def files(patterns: List[str]) -> List[str]:
    return [path for pattern in patterns for path in sorted(glob.glob(pattern))]


def copies(stem: str, everywhere: bool) -> List[Dict[str, Any]]:
    """Describe each file of any version of a library, on the loader's path or not. A dead link does not exist."""
    folders = [*os.environ.get("LD_LIBRARY_PATH", "").split(":"), os.path.join(sys.prefix, "lib"), *USUAL_FOLDERS]
    for root in sys.path:
        folders += [glob.escape(root) + below for below in WHEELS_FOLDERS]
    paths = files([os.path.join(folder, stem + ".so.*") for folder in folders if folder.startswith("/")])
    if everywhere:
        paths += _anywhere(stem + ".so.")
    distinct = [path for path in dict.fromkeys(paths) if "/stubs/" not in path]
    return [{"path": path, "exists": os.path.exists(path), "is_whole": is_whole(path)} for path in distinct]


def namesakes(name: str) -> List[str]:
    """Return every file of this name."""
    paths = [path for path in _anywhere(name) if os.path.basename(path) == name]
    return [path for path in paths if os.path.isfile(path) and "/stubs/" not in path]


def soname(path: str) -> Optional[str]:
    return dynamic_strings(path).get(DT_SONAME)


def _anywhere(start: str) -> Iterator[str]:
    """Yield each file in the file system whose name begins so."""
    for parent, folders, names in os.walk("/"):
        folders[:] = [name for name in folders if _is_searched(parent, name)]
        for name in sorted(names):
            if name.startswith(start):
                yield os.path.join(parent, name)


def _is_searched(parent: str, name: str) -> bool:
    path = os.path.join(parent, name)
    is_the_hosts = "BUILDER_STAY_IN_IMAGE" in os.environ and os.path.ismount(path)
    return name not in NAMES_NOT_SEARCHED and path not in NOT_SEARCHED and not is_the_hosts
