"""fetch_tools.py FOLDER NAME...: unpacks the pinned wheels of uv and py-rattler. Keeps to Python 3.6.

pip would do it too, but takes over ten seconds to sift through uv's releases, in every layer.
"""

import html
import os
import re
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import List
from urllib.parse import urljoin

from downloads import download
from pip._internal.models.index import PyPI

# Name: the start of the wheel's file name, and its SHA-256.
TOOLS = {
    "uv": ("uv-0.13.15-py3-none-manylinux", "58264a947daa2a6da71cd7d63542c0cb3369e70aec905fa13d936d7c67c93b28"),
    "py-rattler": (
        "py_rattler-0.30.0-cp310-abi3-manylinux",
        "01f325df4a174af9f7ebdc286f2c8dcda71f9719d2c3a96c8d6768aa76714a6d",
    ),
}


def locate(name: str, start: str) -> str:
    indexes = [os.environ.get("PIP_INDEX_URL", PyPI.simple_url), *os.environ.get("PIP_EXTRA_INDEX_URL", "").split()]
    failures = []
    for index in indexes:
        page = f"{index}/{name}/"
        try:
            text = download(page, Path(tempfile.mkdtemp(), f"{name}.html"), sha256=None).read_text("utf-8")
        except SystemExit as failure:
            failures.append(str(failure))
            continue
        for link in re.findall(rf"""href=["']([^"'#]*{re.escape(start)}[^"'#]*x86_64\.whl[^"'#]*)""", text):
            return _with_login(urljoin(page, html.unescape(link)), index)
    sys.exit("\n".join(failures) or f"No matching distribution found for {start}")


def _with_login(url: str, index: str) -> str:
    """A link to the index's own server needs its login."""
    login = re.match(r"(\w+://)[^/]*@([^/]*)", index)
    same_server = login and url.startswith(f"{login.group(1)}{login.group(2)}/")
    return login.group(0) + url[len(login.group(1) + login.group(2)) :] if login and same_server else url


def main(folder: Path, names: List[str]) -> None:
    for name in names:
        start, sha256 = TOOLS[name]
        with zipfile.ZipFile(download(locate(name, start), Path(tempfile.mkdtemp(), f"{name}.whl"), sha256)) as wheel:
            wheel.extractall(folder)
    (folder / "bin").mkdir(exist_ok=True)
    for program in folder.glob("*.data/scripts/*"):
        program.chmod(0o755)
        program.rename(folder / "bin" / program.name)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
