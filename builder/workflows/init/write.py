"""A plan as a short, commented image.yaml."""

import json
import re
from pathlib import Path

from builder.workflows.init.plan import Plan

SIDE_FILE = "image.requirements.txt"
# A longer list gets a file of its own.
MOST_LISTED = 30


def files_of(plan: Plan, source: Path) -> dict[str, str]:
    """Their texts by name. The spec's name is empty."""
    name = re.sub(r"[^\w .+-]", "?", source.name)
    lines = [f"# Written by `builder init` from {name}. From now on, this file decides.", "format: 1"]
    lines += [f"frameworks:  # on CUDA {plan.cuda}"]
    lines += [f"  {key}: {version}" for key, version in plan.frameworks.items()]
    lines += [f'cuda: "{plan.cuda_major}"'] * bool(plan.cuda_major)
    lines += [f'python: "{plan.python}"', f"as_of: {plan.as_of}  # no package is later than this"]
    is_long = len(plan.pip) > MOST_LISTED
    lists = {
        "indexes": plan.indexes,
        "apt": plan.apt,
        "pip": [] if is_long else plan.pip,
        "constraints": plan.constraints,
    }
    for key, values in lists.items():
        lines += [f"{key}:", *(f"  - {_scalar(each)}" for each in values)] * bool(values)
    lines += [f"requirements: {SIDE_FILE}"] * is_long
    lines += ["env:", *(f"  {key}: {_scalar(value)}" for key, value in plan.env.items())] * bool(plan.env)
    side = {SIDE_FILE: "\n".join([f"# Written by `builder init` from {name}.", *plan.pip, ""])} if is_long else {}
    return side | {"": "\n".join(lines) + "\n"}


def _scalar(text: str) -> str:
    return text if re.fullmatch(r"[\w/][\w./:+=<>!~,*\[\]-]*[\w*\]+]", text) else json.dumps(text)
