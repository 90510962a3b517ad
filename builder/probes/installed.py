"""Finds installed distributions without importing them."""

import csv
import glob
import os
import re
import sys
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
