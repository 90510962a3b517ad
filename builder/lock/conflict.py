"""A request that cannot be met. Whoever took it, from a file or from options, says where to change it."""

from dataclasses import dataclass


@dataclass
class SpecConflict(Exception):
    key: tuple[str | int, ...]
    """The part of the spec that is at fault."""
    summary: str
    reason: str
    """Why, and what to do about it."""
    nearest: str | None = None
    """A value for that part that would work."""
