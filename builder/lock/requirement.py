"""A requirement as a user types it, such as tensorflow==2.4.1 or jax[cuda13]."""

import difflib
import re
from dataclasses import dataclass

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from builder.needs.frameworks import FRAMEWORKS
from builder.needs.frameworks.framework import Framework
from builder.support.errors import BadInput

MAX_LENGTH = 200
OTHER_NAMES = {"pytorch": "torch", "tf": "tensorflow", "ort": "onnxruntime", "onnx": "onnxruntime"}


@dataclass(frozen=True)
class Wanted:
    key: str
    name: str
    versions: SpecifierSet
    cuda: str | None
    """The major that its name or an extra asks for."""

    @property
    def framework(self) -> Framework:
        return FRAMEWORKS[self.key]

    @classmethod
    def parse(cls, text: str) -> "Wanted":
        try:
            requirement = Requirement(text.strip()) if len(text) <= MAX_LENGTH else None
        except InvalidRequirement:
            requirement = None
        if not requirement or requirement.url:
            raise BadInput(f"{text[:60]!r} is not a requirement", "Write it as pip takes it: tensorflow==2.4.1.")
        name = canonicalize_name(requirement.name)
        cuda = re.search(r"cuda(1\d)", " ".join([name, *sorted(requirement.extras)]).lower())
        return cls(framework_of(name), name, requirement.specifier, cuda[1] if cuda else None)


def framework_of(name: str) -> str:
    keys = {
        known: key for key, each in FRAMEWORKS.items() for known in (key, *each.distributions, *each.cpu_distributions)
    }
    if name in keys:
        return keys[name]
    near = [OTHER_NAMES[name]] if name in OTHER_NAMES else difflib.get_close_matches(name, keys, n=1)
    remedy = f"Did you mean {near[0]}? " if near else ""
    raise BadInput(f"{name[:60]} is not a framework that builder knows", f"{remedy}It knows {', '.join(FRAMEWORKS)}.")
