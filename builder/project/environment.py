"""conda's environment.yml."""

from pathlib import Path
from typing import Any

from builder.project.conda import add_conda
from builder.project.dependencies import Dependencies
from builder.project.requirements import add_line
from builder.support.document import Document


def read_environment(path: Path) -> Dependencies:
    document = Document.read(path, fold_case=True)
    data = document.data
    entries = data.get("dependencies") if isinstance(data, dict) else None
    if not isinstance(entries, list):
        raise document.error(
            ("dependencies",), "it lists no dependencies", "Write them as a list under `dependencies:`."
        )

    found = Dependencies(files=[path])
    for index, entry in enumerate(entries):
        key = ("dependencies", index)
        if isinstance(entry, str):
            add_conda(entry, document.place(key), found)
        elif _is_pip_section(entry):
            for number, line in enumerate(entry.get("pip", [])):
                where = document.place((*key, "pip", number))
                add_line(line.replace("-r file:", "-r "), where, path.parent, found)
        else:
            raise document.error(
                key, "this is neither a package nor a `pip:` list", "Write `- numpy=1.23` or `- pip:`."
            )
    return found


def _is_pip_section(entry: Any) -> bool:
    """Return whether the entry is `pip:` with a list of lines, or with nothing."""
    if not isinstance(entry, dict) or any(key != "pip" for key in entry):
        return False
    lines = entry.get("pip", [])
    return isinstance(lines, list) and all(isinstance(line, str) for line in lines)
