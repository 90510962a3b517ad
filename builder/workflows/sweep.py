"""`builder sweep`: builds and checks many images, and stores a report of each so that it can resume."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from builder.catalog.choices import Backend, Flavor
from builder.catalog.images import ImageDefinition, named_or_all
from builder.catalog.lock import Lock
from builder.catalog.stored_report import StoredReport, save_report
from builder.engine.connection import connect
from builder.render.context import context
from builder.workflows import Say
from builder.workflows.build import BuildOptions
from builder.workflows.fingerprint import Fingerprint
from builder.workflows.in_turn import SWEEP_REPOSITORY, InTurn, in_layer_order
from builder.workflows.locks import Locks, locks_to_build
from builder.workflows.report import judge_report


@dataclass(frozen=True)
class SweepPlan:
    flavor: Flavor
    names: list[str]
    """Of every image that was asked for."""
    pending: Locks
    """Those that have to be built, in that order."""


def plan_sweep(names: Sequence[str], flavor: Flavor, again: bool, locked: bool, say: Say) -> SweepPlan:
    locks = locks_to_build(named_or_all(names), locked, say)
    pending = {image: lock for image, lock in locks.items() if again or not _is_proven(image, lock, flavor, say)}
    say(f"{len(pending)} to build; {len(locks) - len(pending)} already proven")
    return SweepPlan(flavor, [image.name for image in locks], in_layer_order(pending, flavor))


def sweep(plan: SweepPlan, pull: bool, backend: Backend | None, say: Say) -> Iterator[StoredReport]:
    """Build and check each pending image, and yield its report once that is saved."""
    if not plan.pending:
        return
    options = BuildOptions(SWEEP_REPOSITORY, plan.flavor, pull, backend, recheck=True)
    with connect() as engine, InTurn(engine, options, say) as in_turn:
        for image, lock in plan.pending.items():
            fingerprint = Fingerprint.of(lock, context(image, lock, plan.flavor))
            attempt = in_turn.build(image, lock)
            report = StoredReport(
                format=1,
                name=image.name,
                flavor=plan.flavor,
                recipe=fingerprint.recipe,
                suites=fingerprint.suites,
                day=date.today(),
                size=attempt.image.size if attempt.image else None,
                store=engine.capabilities.store,
                checks=attempt.checks,
            )
            save_report(image, report)
            yield report


def _is_proven(image: ImageDefinition, lock: Lock, flavor: Flavor, say: Say) -> bool:
    judged = judge_report(image, lock, flavor)
    if not judged:
        return False
    if not judged.is_current:
        say(f"{image.name}: the {' and the '.join(judged.changes)} changed since its report of {judged.report.day}")
    return judged.is_current and judged.report.passed
