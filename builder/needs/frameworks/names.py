"""Which requirements stand for a framework."""

from packaging.utils import canonicalize_name

from builder.needs.frameworks import FRAMEWORKS


def framework_named(name: str) -> str | None:
    name = canonicalize_name(name)
    return next((key for key, each in FRAMEWORKS.items() if name in (key, *each.all_distributions)), None)


def framework_implied(name: str) -> str | None:
    return next((key for key, each in FRAMEWORKS.items() if name in each.implied_by), None)
