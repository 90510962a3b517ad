"""The ways in which one image can be built, and how its tag tells them."""

from typing import Literal, get_args

Flavor = Literal["nvidia", "portable"]
FLAVORS: tuple[Flavor, ...] = get_args(Flavor)
Variant = Literal["runtime", "devel", "jupyter"]
VARIANTS: tuple[Variant, ...] = get_args(Variant)
Backend = Literal["buildkit", "sdk"]
BACKENDS: tuple[Backend, ...] = get_args(Backend)
# Where an engine keeps its images. Each measures their size in its own way.
Store = Literal["classic", "containerd", "podman"]


def flavors_for(wanted: Flavor | None) -> tuple[Flavor, ...]:
    """Return the one that was asked for, or with `auto` both, in order of preference."""
    return (wanted,) if wanted else FLAVORS


def tag_name(name: str, flavor: str, variant: str) -> str:
    """Return the name with the variant and the flavor after it, unless they are the defaults."""
    parts = [name]
    if variant != "runtime":
        parts.append(variant)
    if flavor != "nvidia":
        parts.append(flavor)
    return "-".join(parts)
