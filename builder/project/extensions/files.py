"""Lists the files of a source tree, without what builds and experiments have left in it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from builder.support.errors import BadInput
from builder.support.files import read_text

LEFT_OVER = r"\..*|__pycache__|node_modules|site-packages|_skbuild|CMakeFiles|.*\.egg-info"
# Further down, folders of these names are part of the code.
NOT_CODE_AT_THE_TOP = r"build|dist|data(sets?)?|checkpoints?|outputs?|results?|logs?|runs|wandb"
SIDE_WORK = r"(tests?|testing|examples?|samples?|demos?|tutorials?|benchmarks?|docs?)"
# No one keeps so many sources in one folder, and a data set below it may take minutes to list.
MOST_ENTRIES = 3000


def files_in(top: Path) -> Iterator[Path]:
    """Yield the files and the links to folders, in the same order on every machine."""
    for parent, folders, names in os.walk(top):
        here = Path(parent)
        if len(folders) + len(names) > MOST_ENTRIES:
            folders.clear()
        links = [name for name in folders if (here / name).is_symlink()]
        folders[:] = sorted(name for name in folders if _may_hold_code(here / name, top))
        yield from (here / name for name in sorted(names + links) if not name.startswith("."))


def is_side_work(path: Path, top: Path) -> bool:
    return any(re.fullmatch(SIDE_WORK, part.lower()) for part in path.relative_to(top).parts[:-1])


def text_if_readable(path: Path) -> str:
    """Return the text of a script. One that builder cannot read says nothing, and may still build."""
    try:
        return read_text(path) if os.path.isfile(path) else ""
    except BadInput:
        return ""


def _may_hold_code(folder: Path, top: Path) -> bool:
    if re.fullmatch(LEFT_OVER, folder.name):
        return False
    if any(os.path.exists(folder / sign) for sign in ("pyvenv.cfg", "conda-meta", "CMakeCache.txt")):
        return False
    is_package = os.path.exists(folder / "__init__.py")
    return is_package or not (folder.parent == top and re.fullmatch(NOT_CODE_AT_THE_TOP, folder.name.lower()))
