"""Tries to lock a plan, without writing anything."""

from collections.abc import Callable
from dataclasses import dataclass

from builder.catalog.images import ImageDefinition
from builder.catalog.lock import Lock
from builder.host.network import NetworkSettings
from builder.lock.conflict import SpecConflict
from builder.lock.extend import resolve_image
from builder.workflows.init.plan import Plan


@dataclass(frozen=True)
class Outcome:
    plan: Plan
    lock: Lock | None = None
    failure: str = ""
    """Why there is no lock."""


Attempt = Callable[[Plan], Outcome]


def attempt(plan: Plan, draft: ImageDefinition, network: NetworkSettings, earlier: Lock | None = None) -> Outcome:
    """Return the lock of the plan's draft, or the conflict. Raise if a host is down."""
    everywhere = network.with_indexes(draft.asked.indexes, draft.asked.link_pages)
    try:
        return Outcome(plan, resolve_image(draft, everywhere, earlier))
    except SpecConflict as conflict:
        return Outcome(plan, failure=f"{conflict.summary}\n{conflict.reason}")
