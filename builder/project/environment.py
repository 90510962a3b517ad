"""conda's environment.yml."""

from pathlib import Path

from builder.project.conda import add_conda
from builder.project.dependencies import Dependencies
from builder.project.requirements import add_line
from builder.support.document import Document


def read_environment(path: Path) -> Dependencies:
    document, found = Document.read(path, fold_case=True), Dependencies(files=[path])
    data = document.data()
    entries = data.get("dependencies") if isinstance(data, dict) else None
    if not isinstance(entries, list):
        raise document.error(
            ("dependencies",), "it lists no dependencies", "Write them as a list under `dependencies:`."
        )
    for index, entry in enumerate(entries):
        key = ("dependencies", index)
        if isinstance(entry, str):
            add_conda(entry, document.place(key), found)
            continue
        sections = {name.lower(): lines for name, lines in entry.items()} if isinstance(entry, dict) else {"": None}
        lines = sections.pop("pip", [])
        if sections or not isinstance(lines, list) or not all(isinstance(line, str) for line in lines):
            raise document.error(
                key, "this is neither a package nor a `pip:` list", "Write `- numpy=1.23` or `- pip:`."
            )
        for number, line in enumerate(lines):
            add_line(line.replace("-r file:", "-r "), document.place((*key, "pip", number)), path.parent, found)
    return found
