"""Finds what is installed, without importing it."""

import csv
import glob
import os
import re
import sys
import sysconfig
from typing import Any, Dict, List


def distributions(names: List[str]) -> Dict[str, Any]:
    found: Dict[str, Any] = {}
    for root in filter(None, sys.path):
        for record in glob.glob(os.path.join(glob.escape(root), "*.dist-info", "RECORD")):
            name, _, version = os.path.basename(os.path.dirname(record))[: -len(".dist-info")].rpartition("-")
            name = re.sub(r"[-_.]+", "-", name).lower()
            if name in names and name not in found:
                with open(record, encoding="utf-8", newline="") as file:
                    files = [row[0] for row in csv.reader(file) if row]
                found[name] = {"version": version, "root": root, "files": files}
    return found


def python_version() -> str:
    return "{}.{}".format(*sys.version_info)


def python_headers() -> str:
    return sysconfig.get_paths()["include"]


def files(patterns: List[str]) -> List[str]:
    return [path for pattern in patterns for path in sorted(glob.glob(pattern))]


def nvidia_libraries_in_use() -> List[str]:
    """Those that this process has loaded, the driver's apart."""
    with open("/proc/self/maps") as maps:
        paths = {line.split(None, 5)[-1].strip() for line in maps}
    return sorted(path for path in paths if re.search(r"/lib(cu(?!da\.|rl)|nv(?!idia)|nccl)[^/]*\.so[^/]*$", path))
