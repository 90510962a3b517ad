"""Lists who has installed which shared libraries, from the records of pip, setuptools and conda."""

import csv
import email.parser
import glob
import json
import os
import re
import sys
import urllib.parse
from fnmatch import fnmatchcase
from typing import Dict, Iterable, Iterator, List, NamedTuple, Optional

from .binary import SHARED_LIBRARY
from .installed import METADATA_FOLDER

METADATA_FOLDERS = ("*.dist-info", "*.egg-info", "EGG-INFO")
# Of a project's folder, these hold other people's libraries, or second copies of its own.
NOT_ITS_OWN = re.compile(r"\.|(build|dist|node_modules|third_party|__pycache__|site-packages|.*\.egg-info)$")
DEEPEST_FOLDER = 6


class Owner(NamedTuple):
    name: str
    version: str
    root: str
    """The folder from which its modules are imported."""
    libraries: Dict[str, Optional[int]]
    """The size that is recorded for each, by its whole path."""
    requirements: List[str]


def matches(name: str, patterns: List[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def distributions() -> Iterator[Owner]:
    """Yield Python's distributions. One in an earlier folder of sys.path hides its namesakes in later ones."""
    roots: Dict[str, str] = {}
    for root in dict.fromkeys(filter(None, sys.path)):
        for pattern in METADATA_FOLDERS:
            for folder in sorted(glob.glob(os.path.join(glob.escape(root), pattern))):
                owner = _distribution(root, folder)
                if owner and roots.setdefault(owner.name, root) == root:
                    yield owner


def conda_packages() -> Iterator[Owner]:
    for path in sorted(glob.glob(os.path.join(glob.escape(sys.base_prefix), "conda-meta", "*.json"))):
        try:
            record = json.loads(_text(path))
            files = [os.path.join(sys.base_prefix, file) for file in record["files"]]
            yield Owner(record["name"], record["version"], sys.base_prefix, _unsized(files), [])
        except (ValueError, KeyError, TypeError):
            continue


def _distribution(root: str, folder: str) -> Optional[Owner]:
    text = _text(os.path.join(folder, "METADATA")) or _text(os.path.join(folder, "PKG-INFO"))
    metadata = email.parser.HeaderParser().parsestr(text.partition("\n\n")[0])
    named = re.match(METADATA_FOLDER, os.path.basename(folder))
    name, version = named.group("name", "version") if named else (metadata["Name"], metadata["Version"])
    if not name or not version:
        return None
    project = _editable_project(folder)
    if project:
        root = os.path.join(project, "src") if os.path.isdir(os.path.join(project, "src")) else project
    libraries = _unsized(_files_below(project)) if project else _recorded(root, folder)
    requirements = [str(line) for line in metadata.get_all("Requires-Dist", [])]
    return Owner(re.sub(r"[-_.]+", "-", name).lower(), version, root, libraries, requirements)


def _editable_project(folder: str) -> Optional[str]:
    try:
        source = json.loads(_text(os.path.join(folder, "direct_url.json")))
        path = urllib.parse.unquote(urllib.parse.urlparse(source["url"]).path)
        return path if source["dir_info"]["editable"] else None
    except (ValueError, KeyError, TypeError):
        return None


def _recorded(root: str, folder: str) -> Dict[str, Optional[int]]:
    record = _text(os.path.join(folder, "RECORD"))
    if not record:
        # setuptools and Debian list no files, but name the top folders and modules.
        tops = [os.path.join(root, top) for top in _text(os.path.join(folder, "top_level.txt")).split()]
        modules = [path for top in tops for path in glob.glob(glob.escape(top) + ".*")]
        return _unsized(modules + [path for top in tops for path in _files_below(top)])
    rows = csv.reader(line for line in record.replace("\0", "").splitlines() if ".so" in line and len(line) < 5000)
    return {
        os.path.normpath(os.path.join(root, row[0])): int(row[-1]) if row[-1].isdecimal() else None
        for row in rows
        if SHARED_LIBRARY.search(row[0])
    }


def _files_below(top: str) -> Iterator[str]:
    for parent, folders, names in os.walk(top):
        is_deepest = os.path.relpath(parent, top).count(os.sep) >= DEEPEST_FOLDER
        folders[:] = [] if is_deepest else [name for name in folders if not NOT_ITS_OWN.match(name)]
        yield from (os.path.join(parent, name) for name in sorted(names))


def _unsized(paths: Iterable[str]) -> Dict[str, Optional[int]]:
    return {path: None for path in paths if SHARED_LIBRARY.search(path)}


def _text(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""
