"""Everything that is installed, from each package manager's own records."""

import email
import glob
import hashlib
import json
import os
import re
import sys
from typing import Any, Dict, Iterator, List

from .process import NVIDIA_LIBRARY

Package = Dict[str, Any]


def inventory(libraries: List[str]) -> Dict[str, Any]:
    """List the packages and NVIDIA's libraries. `libraries` are those that get loaded; their neighbours count too."""
    packages = {}
    for package in [*_apt(), *_conda(), *_python()]:
        packages[json.dumps(package, sort_keys=True)] = package
    names: Dict[str, List[str]] = {}
    for folder in sorted(set(map(os.path.dirname, libraries))):
        for path in sorted(glob.glob(os.path.join(glob.escape(folder), "lib*.so*"))):
            if re.match(NVIDIA_LIBRARY, os.path.basename(path)) and os.path.isfile(path):
                names.setdefault(os.path.realpath(path), []).append(path)
    files = [{"path": path, "names": each, "sha256": _sha256(path)} for path, each in names.items()]
    return {"packages": list(packages.values()), "libraries": files}


def _apt() -> Iterator[Package]:
    system = dict(re.findall(r'^(\w+)="?([^"\n]*)', _text("/etc/os-release"), re.MULTILINE))
    distro = "{}-{}".format(system.get("ID"), system.get("VERSION_ID"))
    for paragraph in _text("/var/lib/dpkg/status").split("\n\n"):
        fields = email.message_from_string(paragraph)
        if fields.get("Status", "").endswith(" installed"):
            yield {
                "type": "deb",
                "namespace": system.get("ID"),
                "name": fields["Package"],
                "version": fields["Version"],
                "qualifiers": {"arch": fields["Architecture"], "distro": distro},
            }


def _conda() -> Iterator[Package]:
    for path in glob.glob(os.path.join(glob.escape(sys.base_prefix), "conda-meta", "*.json")):
        record = json.loads(_text(path))
        yield {
            "type": "conda",
            "name": record["name"],
            "version": record["version"],
            "qualifiers": {key: record[key] for key in ("build", "subdir") if record.get(key)},
            "licence": record.get("license"),
        }


def _python() -> Iterator[Package]:
    for path in _metadata_files():
        fields = email.message_from_string(_text(path))
        stated = str(fields["License-Expression"] or fields["License"] or "").strip()
        # Some put a licence's whole text there.
        licence = stated.partition("\n")[0][:100]
        if fields["Name"] and fields["Version"]:
            yield {"type": "pypi", "name": fields["Name"], "version": fields["Version"], "licence": licence}


def _metadata_files() -> Iterator[str]:
    for root in filter(None, sys.path):
        for pattern in ("*.dist-info/METADATA", "*.egg-info/PKG-INFO", "*.egg-info"):
            yield from glob.glob(os.path.join(glob.escape(root), pattern))


def _text(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.read()


def _sha256(path: str) -> str:
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        for chunk in iter(lambda: file.read(1 << 20), b""):
            digest.update(chunk)
    return digest.hexdigest()
