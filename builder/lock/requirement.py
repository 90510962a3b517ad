"""A requirement as a user types it, such as tensorflow==2.4.1 or jax[cuda13]."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from builder.needs.frameworks import FRAMEWORKS
from builder.needs.frameworks.framework import Framework
from builder.support.errors import BadInput

MAX_LENGTH = 200
CUDA_MAJOR = r"cuda(1\d)"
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
        requirement = _parse_requirement(text)
        if requirement is None or requirement.url:
            raise BadInput(f"{text[:60]!r} is not a requirement", "Write it as pip takes it: tensorflow==2.4.1.")
        name = canonicalize_name(requirement.name)
        cuda = _cuda_named_in([name, *sorted(requirement.extras)])
        return cls(framework_of(name), name, requirement.specifier, cuda)


def _parse_requirement(text: str) -> Requirement | None:
    if len(text) > MAX_LENGTH:
        return None
    try:
        return Requirement(text.strip())
    except InvalidRequirement:
        return None


def _cuda_named_in(names: Iterable[str]) -> str | None:
    for name in names:
        if match := re.search(CUDA_MAJOR, name.lower()):
            return match.group(1)
    return None


def framework_of(name: str) -> str:
    """Return the key of the framework that has this name, or a distribution of this name."""
    key_by_name = {}
    for key, framework in FRAMEWORKS.items():
        for known in (key, *framework.distributions, *framework.cpu_distributions):
            key_by_name[known] = key
    if name in key_by_name:
        return key_by_name[name]

    remedy = f"It knows {', '.join(FRAMEWORKS)}."
    if meant := _name_meant(name, key_by_name):
        remedy = f"Did you mean {meant}? {remedy}"
    raise BadInput(f"{name[:60]} is not a framework that builder knows", remedy)


def _name_meant(name: str, known: Iterable[str]) -> str | None:
    if name in OTHER_NAMES:
        return OTHER_NAMES[name]
    close = difflib.get_close_matches(name, known, n=1)
    return close[0] if close else None
