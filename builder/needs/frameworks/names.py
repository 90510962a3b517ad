"""Which requirements stand for a framework."""

from packaging.utils import canonicalize_name

from builder.needs.frameworks import FRAMEWORKS


def framework_named(name: str) -> str | None:
    """Return the key of the framework that this project is a build of."""
    project = canonicalize_name(name)
    for key, framework in FRAMEWORKS.items():
        if project == key or project in framework.all_distributions:
            return key
    return None


def framework_implied(name: str) -> str | None:
    """Return the key of the framework that this project runs on, as keras does on tensorflow."""
    for key, framework in FRAMEWORKS.items():
        if name in framework.implied_by:
            return key
    return None


def what_frameworks_offer() -> dict[str, str]:
    """Return, by its key, the pattern for what an extension of each framework links."""
    return {key: framework.offers for key, framework in FRAMEWORKS.items() if framework.offers}
