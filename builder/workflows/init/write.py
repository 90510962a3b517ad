"""A plan as a short, commented image.yaml."""

import io
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from builder.workflows.init.plan import Plan

REQUIREMENTS_FILE = "image.requirements.txt"
# A longer list gets a file of its own.
MOST_LISTED = 30
# YAML would leave more unquoted, but a reader could not tell at a glance where it ends.
PLAIN_WORD = r"[\w/][\w./:+=<>!~,*\[\]-]*[\w*\]+]"


@dataclass(frozen=True)
class InitFiles:
    """The texts that `init` writes."""

    spec: str
    requirements: str | None
    """None where the spec lists the packages itself."""


def files_of(plan: Plan, source: Path) -> InitFiles:
    name = re.sub(r"[^\w .+-]", "?", source.name)
    origin = f"Written by `builder init` from {name}."
    is_long = len(plan.pip) > MOST_LISTED

    spec = _spec_of(plan, is_long)
    spec.yaml_set_start_comment(f"{origin} From now on, this file decides.")
    _comment(spec, "frameworks", f"on CUDA {plan.cuda}", after="frameworks:")
    _comment(spec, "as_of", "no package is later than this", after=f"as_of: {plan.as_of}")
    requirements = None
    if is_long:
        requirements = "\n".join([f"# {origin}", *plan.pip]) + "\n"
    return InitFiles(spec=_as_yaml(spec), requirements=requirements)


def _spec_of(plan: Plan, has_requirements_file: bool) -> CommentedMap:
    spec = CommentedMap(format=1, frameworks=CommentedMap(plan.frameworks))
    if plan.cuda_major:
        spec["cuda"] = DoubleQuotedScalarString(plan.cuda_major)
    spec["python"] = DoubleQuotedScalarString(plan.python)
    spec["as_of"] = plan.as_of
    lists = {"indexes": plan.indexes, "apt": plan.apt, "pip": plan.pip, "constraints": plan.constraints}
    for key, values in lists.items():
        if values:
            spec[key] = [_scalar(value) for value in values]
    if has_requirements_file:
        del spec["pip"]
        spec["requirements"] = REQUIREMENTS_FILE
    if plan.env:
        spec["env"] = {name: _scalar(value) for name, value in plan.env.items()}
    return spec


def _scalar(text: str) -> str:
    return text if re.fullmatch(PLAIN_WORD, text) else DoubleQuotedScalarString(text)


def _comment(spec: CommentedMap, key: str, comment: str, after: str) -> None:
    """Put a comment on the key's line, two spaces after its text. ruamel.yaml takes only a column."""
    spec.yaml_add_eol_comment(comment, key, column=len(after) + 2)


def _as_yaml(spec: CommentedMap) -> str:
    yaml = YAML()
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.width = sys.maxsize
    text = io.StringIO()
    yaml.dump(spec, text)
    return text.getvalue()
