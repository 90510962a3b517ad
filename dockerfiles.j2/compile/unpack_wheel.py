"""unpack_wheel.py [DESCRIPTION FOLDER]: installs the wheel in /wheel below /installed, for the image to copy.

With the arguments of link_package.py, it is one of the project's own packages. Only what its build has made is then
installed, and its Python code is imported from FOLDER.
"""

import json
import subprocess
import sys
import tempfile
import zipfile
from copy import copy
from pathlib import Path, PurePosixPath
from typing import Any, Dict, List

from link_package import PIP, write_wheel

FINDER = Path(__file__).with_name("built_files.py")


def made_by_the_build(members: List[str], sources: List[str]) -> List[str]:
    """Return the wheel's files that are no copies of its sources, whichever folder those were in."""
    endings = {path.split("/", depth)[-1] for path in sources for depth in range(path.count("/") + 1)}
    files = [name for name in members if not name.endswith("/") and ".dist-info/" not in name and ".data/" not in name]
    return [name for name in files if name not in endings and PurePosixPath(name).name != "__init__.py"]


def own_wheel(built: Path, package: Dict[str, Any], project: Path) -> Path:
    wheel = write_wheel(package, project, Path(tempfile.mkdtemp()))
    sources = Path("/source.txt").read_text(encoding="utf-8").splitlines()
    finder = "_built_" + package["name"].replace("-", "_")
    with zipfile.ZipFile(built) as whole, zipfile.ZipFile(wheel, "a") as own:
        made = made_by_the_build(whole.namelist(), sources)
        for name in made:
            own.writestr(copy(whole.getinfo(name)), whole.read(name))
        libraries = [name for name in made if name.endswith(".so")]
        opened_by_path = [name for name in libraries if _init_function(name) not in whole.read(name)]
        own.writestr(f"{finder}.py", FINDER.read_text(encoding="utf-8"))
        own.writestr(f"{finder}.pth", f"import {finder}; {finder}.serve({made!a}, {opened_by_path!a})\n")
    return wheel


def _init_function(path: str) -> bytes:
    return b"PyInit_" + PurePosixPath(path).name.partition(".")[0].encode()


def main(arguments: List[str]) -> int:
    (wheel,) = Path("/wheel").glob("*.whl")
    if arguments:
        wheel = own_wheel(wheel, json.loads(arguments[0]), Path(arguments[1]))
    options = ["--no-deps", "--no-index", "--ignore-installed", "--no-warn-script-location"]
    return subprocess.call([*PIP, "install", *options, "--root", "/installed", str(wheel)])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
