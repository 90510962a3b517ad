"""Changes some values of a spec, and leaves every other character as its user typed it.

A YAML library would write the whole file anew, with its own indentation, and with comments on the wrong lines.
"""

import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import yaml

from builder.catalog.images import ImageDefinition
from builder.project.dependencies import ADDRESS, package_of
from builder.support.document import Document
from builder.support.files import read_text
from builder.workflows.init.plan import Plan
from builder.workflows.init.write import CONSTRAINTS_FILE, LISTS, REQUIREMENTS_FILE, needs_quotes

# A line of one of init's lists that is no option, without its comment.
LISTED = r"(?m)^[ \t]*(\w(?:(?![ \t]#)[^\n])*)"


class Span(NamedTuple):
    start: int
    end: int
    text: str


def plan_in(image: ImageDefinition) -> Plan:
    """Return what the spec says, with the lists that `init` gave files of their own."""
    spec = image.spec
    lists = {key: list(getattr(spec, key)) for key in LISTS}
    for key, path in _list_files(image).items():
        lists[key] += [entry.text for entry in _entries_in(read_text(path))]
    plan = Plan(dict(spec.frameworks), spec.python, None, spec.as_of, pip=[], notes=[], named_cuda=spec.cuda)
    return plan.with_lists(lists)


def edited(image: ImageDefinition, plan: Plan) -> ImageDefinition:
    """Return the image as it would be with this plan. Nothing is written."""
    before, files = _values_in(plan_in(image)), _list_files(image)
    text, lists = image.document.text.rstrip("\n") + "\n", {}
    for key, value in _values_in(plan).items():
        if value != before[key]:
            text = _with_value(text, image.path, key, value)
    for key in LISTS:
        wanted, in_spec = getattr(plan, key), getattr(image.spec, key)
        if key in files:
            listed = read_text(files[key]).rstrip("\n") + "\n"
            in_file = [line for line in wanted if line not in in_spec]
            lists[files[key]] = _with_entries(listed, _entries_in(listed), in_file, str, len(listed), "")
            wanted = [line for line in wanted if line in in_spec]
        if set(wanted) != set(in_spec):
            text = _with_list(text, image.path, key, wanted)
    return ImageDefinition(image.path, text, lists)


def subject_of(line: str) -> str:
    """Return the package that a line is about, or the line itself if it is an address with no name."""
    return line if re.fullmatch(ADDRESS, line) else package_of(line) or line


def _values_in(plan: Plan) -> dict[str, str]:
    """Return the YAML of each key that is no list."""
    frameworks = ", ".join(f"{key}: {version}" for key, version in plan.frameworks.items())
    return {
        "frameworks": "{" + frameworks + "}",
        "cuda": json.dumps(plan.named_cuda),
        "python": json.dumps(plan.python),
        "as_of": str(plan.as_of or "null"),
    }


def _list_files(image: ImageDefinition) -> dict[str, Path]:
    if image.spec.requirements != REQUIREMENTS_FILE:
        return {}
    paths = {"pip": image.path.with_name(REQUIREMENTS_FILE), "constraints": image.path.with_name(CONSTRAINTS_FILE)}
    return {key: path for key, path in paths.items() if path in image.asked.files}


def _entries_in(listed: str) -> list[Span]:
    return [
        Span(line.start(1), line.start(1) + len(line[1].rstrip()), line[1].rstrip())
        for line in re.finditer(LISTED, listed)
    ]


def _with_value(text: str, path: Path, key: str, value: str) -> str:
    text, name, node = _with_key(text, path, key)
    # A block ends only where the next key begins, after any comment that is about that key.
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return _spliced(text, [Span(_span_of(name, text).end, _span_of(node, text).end, f": {value}")])


def _with_list(text: str, path: Path, key: str, wanted: Sequence[str]) -> str:
    text, name, node = _with_key(text, path, key)
    if isinstance(node, yaml.SequenceNode) and not node.flow_style:
        entries = [_span_of(item, text) for item in node.value]
        dash = " " * node.start_mark.column + "- "
        return _with_entries(text, entries, wanted, _as_yaml, _next_line(text, entries[-1].end), dash)
    if node.start_mark.index == node.end_mark.index:
        dash = " " * name.start_mark.column + "  - "
        return _with_entries(text, [], wanted, _as_yaml, _next_line(text, _span_of(name, text).end), dash)
    return _with_value(text, path, key, json.dumps(list(wanted), ensure_ascii=False))


def _with_entries(
    text: str, entries: Sequence[Span], wanted: Sequence[str], written: Callable[[str], str], end: int, prefix: str
) -> str:
    """Return the text with these entries, of which each has its own line. A new one for a package takes its place."""
    present = {entry.text for entry in entries}
    new = [line for line in wanted if line not in present]
    edits = []
    for entry in entries:
        if entry.text in wanted:
            continue
        successor = next((line for line in new if subject_of(line) == subject_of(entry.text)), None)
        if successor:
            new.remove(successor)
            edits.append(entry._replace(text=written(successor)))
        else:
            edits.append(Span(text.rfind("\n", 0, entry.start) + 1, _next_line(text, entry.end), ""))
    return _spliced(text, [*edits, Span(end, end, "".join(f"{prefix}{written(line)}\n" for line in new))])


def _as_yaml(line: str) -> str:
    return json.dumps(line, ensure_ascii=False) if needs_quotes(line) else line


def _with_key(text: str, path: Path, key: str) -> tuple[str, yaml.Node, yaml.Node]:
    """Return a text that has the key, with the nodes of its name and its value."""
    root = Document(path, text).compose()
    assert isinstance(root, yaml.MappingNode)
    for name, node in root.value:
        if name.value.strip().lower() == key:
            return text, name, node
    whole = _span_of(root, text)
    if root.flow_style:
        new = Span(whole.start + 1, whole.start + 1, f"{key}: null, ")
    else:
        end = _next_line(text, whole.end)
        new = Span(end, end, f"{' ' * root.start_mark.column}{key}:\n")
    return _with_key(_spliced(text, [new]), path, key)


def _span_of(node: yaml.Node, text: str) -> Span:
    """A node's index counts in the text without the spaces at its lines' ends, so only its line and column hold."""
    lines = text.split("\n")
    start, end = (
        sum(len(line) + 1 for line in lines[: mark.line]) + mark.column for mark in (node.start_mark, node.end_mark)
    )
    # A block takes in the line ends after it.
    return Span(start, max(start, len(text[:end].rstrip())), str(node.value).strip())


def _next_line(text: str, place: int) -> int:
    return text.index("\n", place - 1) + 1


def _spliced(text: str, edits: Sequence[Span]) -> str:
    for edit in sorted(edits, reverse=True):
        text = text[: edit.start] + edit.text + text[edit.end :]
    return text
