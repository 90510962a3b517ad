"""A YAML file that remembers its lines, so that an error can point at one."""

import difflib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from builder.support.errors import BadInput
from builder.support.files import read_text
from builder.support.secrets import without_secrets

MAX_DEPTH = 10
MAX_VALUES = 10_000
# Text copied from a web page has no-break spaces and curly quotes, which YAML takes for letters.
TYPOGRAPHY = str.maketrans("\xa0\u201c\u201d\u2018\u2019", " \"\"''")
# Below these keys of a spec, names keep their case and values their spaces.
FREE_TEXT = ("env", "labels", "copy")

Key = tuple[str | int, ...]
Model = TypeVar("Model", bound=BaseModel)


@dataclass
class Document:
    """Every scalar is read as the text that was typed, so 3.10 is never 3.1."""

    path: Path
    text: str
    fold_case: bool = False
    _lines: dict[Key, int] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path, fold_case: bool = False) -> "Document":
        lines = read_text(path).translate(TYPOGRAPHY).split("\n")
        return cls(path, "\n".join(line.rstrip() for line in lines), fold_case)

    def parse(self, model: type[Model], prepare: Callable[[Any], Any] = lambda data: data) -> Model:
        data = prepare(self.data())
        try:
            return model.model_validate(data)
        except ValidationError as invalid:
            # A misspelt key also makes the right one missing; the spelling is the cause.
            error = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
            raise self.error(error["loc"], *_explain(error, model)) from None

    def error(self, key: Key, summary: str, remedy: str) -> BadInput:
        return self._error_at(self._line_of(key), summary, remedy)

    def place(self, key: Key) -> str:
        return f"{self.path}:{(self._line_of(key) or 0) + 1}"

    def _line_of(self, key: Key) -> int | None:
        while key and key not in self._lines:
            key = key[:-1]
        return self._lines.get(key)

    def _error_at(self, index: int | None, summary: str, remedy: str) -> BadInput:
        if index is None:
            return BadInput(summary, remedy, where=str(self.path))
        line = "".join(self.text.split("\n")[index : index + 1]).strip()
        line = without_secrets(line)[:100]
        return BadInput(summary, remedy, where=f"{self.path}:{index + 1}  {line if line.isprintable() else repr(line)}")

    def data(self) -> Any:
        try:
            self._refuse_excess()
            root = yaml.compose(self.text, yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark
            remedy = "Write `key: value`, indent with spaces, and close every quote and bracket."
            raise self._error_at(mark.line if mark else None, f"not YAML: {error.problem}", remedy) from None
        except yaml.YAMLError:
            raise self._error_at(None, "not YAML: it holds control characters", "Save it as plain text.") from None
        return self._value(root, ()) if root else {}

    def _refuse_excess(self) -> None:
        depth = 0
        for count, event in enumerate(yaml.parse(self.text, yaml.BaseLoader)):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            line = event.start_mark.line if event.start_mark else None
            if isinstance(event, yaml.AliasEvent):
                raise self._error_at(line, "YAML aliases are not supported", "Write the value out.")
            if depth > MAX_DEPTH or count > MAX_VALUES:
                summary = f"past the limit of {MAX_DEPTH} levels or {MAX_VALUES} values"
                raise self._error_at(line, summary, "Check that this is the right file.")

    def _value(self, node: yaml.Node, key: Key) -> Any:
        self._lines.setdefault(key, node.start_mark.line)
        is_free = any(key[:1] == (name,) for name in FREE_TEXT)
        if isinstance(node, yaml.ScalarNode):
            return node.value if is_free else node.value.strip()
        if isinstance(node, yaml.SequenceNode):
            return [self._value(item, (*key, index)) for index, item in enumerate(node.value)]
        mapping = {}
        for name_node, value_node in node.value:
            name = str(name_node.value).strip()
            name = name.lower() if self.fold_case and not is_free else name
            if name in mapping:
                raise self._error_at(name_node.start_mark.line, f"{name} is given twice", "Keep one of them.")
            self._lines[(*key, name)] = name_node.start_mark.line
            mapping[name] = self._value(value_node, (*key, name))
        # A key with nothing after it counts as not given.
        return {name: value for name, value in mapping.items() if value != "" or is_free}


def _explain(error: ErrorDetails, model: type[BaseModel]) -> tuple[str, str]:
    key = [str(part) for part in error["loc"] if part != "[key]"]
    fields = {each.alias or name: each for name, each in model.model_fields.items()}
    known = list(fields)
    if not key:
        return "expected `key: value` lines", f"The keys are {', '.join(known)}."
    if error["type"] == "extra_forbidden":
        near = difflib.get_close_matches(key[-1], known, n=1)
        remedy = f"Did you mean {near[0]}?" if near else f"Remove it. The keys are {', '.join(known)}."
        return f"unknown key {key[-1][:60]!r}", remedy
    remedy = fields[key[0]].description or f"{error['msg']}."
    if error["type"] == "missing":
        return f"{key[-1]} is missing", remedy
    if error["type"] == "value_error":
        return str(error["ctx"]["error"]), remedy
    return f"wrong value for {'.'.join(key)[:80]!r}".replace("'", ""), remedy
