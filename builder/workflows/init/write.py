"""A plan as a short, commented image.yaml."""

import io
import re
import sys
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from builder.workflows.init.plan import Plan

REQUIREMENTS_FILE = "image.requirements.txt"
CONSTRAINTS_FILE = "image.constraints.txt"
LISTS = ("indexes", "find_links", "apt", "pip", "constraints", "overrides", "later", "libraries", "local")
LEFT_OUT = "# Left out, since it cannot be installed with the rest: "
# A longer list gets a file of its own.
MOST_LISTED = 30
# YAML would leave more unquoted, but a reader could not tell at a glance where it ends.
PLAIN_WORD = r"[\w/][\w./:+=<>!~,*\[\]-]*[\w*\]+]"


def files_of(plan: Plan, source: Path, project: str) -> tuple[str, dict[str, str]]:
    """Return the text of the spec, and by name those of the files that hold its long lists."""
    name = re.sub(r"[^\w .+-]", "?", source.name)
    origin = f"Written by `builder init` from {name}."
    spec = _spec_of(plan, project if project == "." else _scalar(project))
    lists = {}
    if len(plan.pip) + len(plan.constraints) > MOST_LISTED:
        lists[REQUIREMENTS_FILE] = list(spec.pop("pip", []))
        spec["requirements"] = REQUIREMENTS_FILE
    if len(plan.constraints) > MOST_LISTED:
        lists[CONSTRAINTS_FILE] = spec.pop("constraints")
        lists[REQUIREMENTS_FILE].append(f"-c {CONSTRAINTS_FILE}")

    spec.yaml_set_start_comment(f"{origin} You may edit it.")
    _comment(spec, "project", "a change to its packages is carried over to here", after=f"project: {project}")
    if plan.cuda and plan.frameworks:
        _comment(spec, "frameworks", f"on CUDA {plan.cuda}", after="frameworks:")
    if plan.as_of:
        _comment(spec, "as_of", "no package is later than this", after=f"as_of: {plan.as_of}")
    left_out = "".join(f"{LEFT_OUT}{line}\n" for line in plan.left_out)
    return _as_yaml(spec) + left_out, {name: "\n".join([f"# {origin}", *lines]) + "\n" for name, lines in lists.items()}


def whole_spec(plan: Plan) -> str:
    """Return the text of a spec that needs no other file."""
    return _as_yaml(_spec_of(plan, project="."))


def _spec_of(plan: Plan, project: str) -> CommentedMap:
    spec = CommentedMap(format=1, project=project, frameworks=CommentedMap(plan.frameworks))
    for key, version in {"cuda": plan.named_cuda, "python": plan.python}.items():
        if version:
            spec[key] = DoubleQuotedScalarString(version)
    if plan.as_of:
        spec["as_of"] = plan.as_of
    for key in LISTS:
        if values := getattr(plan, key):
            spec[key] = [_scalar(value) for value in values]
    if plan.nvcc:
        spec["nvcc"] = True
    if plan.env:
        spec["env"] = {name: _scalar(value) for name, value in plan.env.items()}
    return spec


def needs_quotes(text: str) -> bool:
    return not re.fullmatch(PLAIN_WORD, text)


def _scalar(text: str) -> str:
    return DoubleQuotedScalarString(text) if needs_quotes(text) else text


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
