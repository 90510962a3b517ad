"""A YAML file that remembers its lines, so that an error can point at one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from builder.support.errors import BadInput
from builder.support.fields import is_later_format
from builder.support.files import read_text
from builder.support.invalid import root_cause, summary_and_fix
from builder.support.secrets import without_secrets
from builder.support.typography import NO_BREAK_SPACE, straighten, with_plain_spaces, with_values_as_typed

MAX_DEPTH = 10
MAX_VALUES = 10_000
LONGEST_QUOTED_LINE = 100
# Below these keys of a spec, names keep their case and values the spaces around them.
FREE_MAPPINGS = ("env", "labels", "copy", "cmd", "entrypoint")
NULLS = ("null", "Null", "NULL", "~")
BLOCK_STYLES = ("|", ">")

Key = tuple[str | int, ...]
"""The way to a value, as in ("pip", 0)."""
Model = TypeVar("Model", bound=BaseModel)


@dataclass
class Document:
    """Every scalar is read as the text that was typed, so 3.10 is never 3.1."""

    path: Path
    text: str
    fold_case: bool = False
    _lines: dict[Key, int] = field(default_factory=dict)
    """The line of each key, counted from 0."""

    @classmethod
    def read(cls, path: Path, fold_case: bool = False) -> "Document":
        return cls(path, read_text(path, code="bad-spec"), fold_case)

    @cached_property
    def data(self) -> Any:
        """The content, as dicts, lists and texts."""
        try:
            root = self.compose()
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line if error.problem_mark else None
            fix = "Write `key: value`, indent with spaces, and close every quote and bracket."
            raise self._error_at(line, f"not YAML: {error.problem}", fix) from None
        except yaml.YAMLError:
            raise self._error_at(None, "not YAML: it holds control characters", "Save it as plain text.") from None
        return self._value(root, ()) if root else {}

    def parse(self, model: type[Model], prepare: Callable[[Any], Any] = lambda data: data) -> Model:
        """Return the content as a model, once `prepare` has added to it."""
        data = prepare(self.data)
        try:
            return model.model_validate(data)
        except ValidationError as invalid:
            cause = root_cause(invalid.errors())
            summary, fix = summary_and_fix(cause, model)
            code = "unknown-format" if is_later_format(cause) else "bad-spec"
            raise self._error_at(self._line_of(cause["loc"]), summary, fix, code) from None

    def texts(self) -> Iterator[tuple[Key, str]]:
        """Yield every scalar, with the way to it."""
        return _texts_in(self.data, ())

    def error(self, key: Key, summary: str, remedy: str) -> BadInput:
        """Return an error that points at the key's line."""
        return self._error_at(self._line_of(key), summary, remedy)

    def place(self, key: Key) -> str:
        """Return where the key is, as FILE:LINE."""
        line = self._line_of(key) or 0
        return f"{self.path}:{line + 1}"

    def _line_of(self, key: Key) -> int | None:
        """Return the line of the key, or else of the nearest key above it that the file has."""
        while key and key not in self._lines:
            key = key[:-1]
        return self._lines.get(key)

    def _error_at(self, line: int | None, summary: str, fix: str, code: str = "bad-spec") -> BadInput:
        if line is None:
            return BadInput(summary, fix, where=self.path, code=code)
        return BadInput(summary, fix, where=f"{self.path}:{line + 1}  {self._quote(line)}", code=code)

    def _quote(self, line: int) -> str:
        lines = self.text.split("\n")
        if line >= len(lines):
            return ""
        text = lines[line].replace(NO_BREAK_SPACE, " ").strip()
        text = without_secrets(text)[:LONGEST_QUOTED_LINE]
        return text if text.isprintable() else repr(text)

    def compose(self) -> yaml.Node | None:
        """Return the tree of nodes. A first reading finds the values, within which a no-break space is no layout."""
        typed = straighten(self.text)
        spaced = with_plain_spaces(typed)
        text = with_values_as_typed(spaced, typed, self._find_scalars(spaced))
        root: yaml.Node | None = yaml.compose(text, yaml.BaseLoader)
        return root

    def _find_scalars(self, text: str) -> list[slice]:
        """Return where each scalar lies in the text. Refuse what would take too long to load."""
        scalars = []
        depth = 0
        for count, event in enumerate(yaml.parse(text, yaml.BaseLoader)):
            line = event.start_mark.line if event.start_mark else None
            if isinstance(event, yaml.ScalarEvent) and event.start_mark and event.end_mark:
                scalars.append(slice(event.start_mark.index, event.end_mark.index))
            elif isinstance(event, yaml.CollectionStartEvent):
                depth += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            elif isinstance(event, yaml.AliasEvent):
                raise self._error_at(line, "YAML aliases are not supported", "Write the value out.")
            if depth > MAX_DEPTH or count > MAX_VALUES:
                summary = f"past the limit of {MAX_DEPTH} levels or {MAX_VALUES} values"
                raise self._error_at(line, summary, "Check that this is the right file.")
        return scalars

    def _value(self, node: yaml.Node, key: Key) -> Any:
        self._lines.setdefault(key, node.start_mark.line)
        if isinstance(node, yaml.ScalarNode):
            return self._scalar(node, key)
        if isinstance(node, yaml.SequenceNode):
            return [self._value(item, (*key, index)) for index, item in enumerate(node.value)]
        return self._mapping(node, key)

    def _scalar(self, node: yaml.ScalarNode, key: Key) -> str:
        text: str = node.value
        if _is_in_free_mapping(key[:-1]):
            return text
        if not node.style and text in NULLS:
            if key and isinstance(key[-1], int):
                raise self.error(key, f"{text} is YAML's word for nothing", "Remove this entry, or put it in quotes.")
            return ""
        is_block_of_commands = node.style in BLOCK_STYLES and key[:1] == ("run",)
        return text.strip("\n" if is_block_of_commands else " \t\r\n")

    def _mapping(self, node: yaml.Node, key: Key) -> dict[str, Any]:
        is_free = _is_in_free_mapping(key)
        mapping = {}
        for name_node, value_node in node.value:
            name = str(name_node.value).strip()
            if self.fold_case and not is_free:
                name = name.lower()
            line = name_node.start_mark.line
            if name in mapping:
                raise self._error_at(line, f"{name} is given twice", "Keep one of them.")
            self._lines[(*key, name)] = line
            mapping[name] = self._value(value_node, (*key, name))
        # A package that is only named under `compile` is compiled with no settings.
        if is_free or key == ("compile",):
            return mapping
        # A key with nothing after it, or with null, counts as not given.
        return {name: value for name, value in mapping.items() if value != ""}


def _texts_in(value: Any, key: Key) -> Iterator[tuple[Key, str]]:
    if isinstance(value, str):
        yield key, value
        return
    for name, part in value.items() if isinstance(value, dict) else enumerate(value):
        yield from _texts_in(part, (*key, name))


def _is_in_free_mapping(key: Key) -> bool:
    is_env_of_a_build = key[:1] == ("compile",) and key[2:3] == ("env",)
    return is_env_of_a_build or (bool(key) and key[0] in FREE_MAPPINGS)
