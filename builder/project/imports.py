"""What a project's code imports."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from builder.support.errors import BadInput
from builder.support.files import read_text

IMPORT = r"import (?P<modules>[\w., ]+)(?:[#;]|$)|from (?P<module>\w+)(\.[\w.]*)? import "
LONGEST_IMPORT = 300
MOST_FILES = 200
MOST_FOLDERS = 1000
OTHERS_CODE = r"\..*|v?env|site-packages|node_modules|third.?party|3rd.?party|extern(al)?|vendor"


def imported_by(source: str) -> set[str]:
    """Return the top modules that the code imports, less Python's own. By lines, so that a notebook's cell will do."""
    modules = set()
    for line in source.split("\n"):
        if found := re.match(IMPORT, line.strip()[:LONGEST_IMPORT]):
            names = (found["module"] or found["modules"]).split(",")
            modules |= {re.split(r"[. ]", name.strip())[0] for name in names}
    return {module for module in modules if module.isidentifier()} - sys.stdlib_module_names


def imports_in(root: Path) -> Counter[str]:
    """Return how many of the project's Python files import each module."""
    counts: Counter[str] = Counter()
    for path in islice(_python_files(root), MOST_FILES):
        with suppress(BadInput):
            counts.update(imported_by(read_text(path)))
    return counts


def _python_files(root: Path) -> Iterator[Path]:
    for folder, inner, names in islice(os.walk(root), MOST_FOLDERS):
        inner[:] = sorted(name for name in inner if not re.fullmatch(OTHERS_CODE, name.lower()))
        paths = [Path(folder, name) for name in sorted(names) if name.endswith(".py")]
        yield from filter(os.path.isfile, paths)
