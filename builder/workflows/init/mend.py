"""Changes a plan until it locks: first in what `init` chose itself, and only then in the project's own pins."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta

from packaging.requirements import Requirement

from builder.lock.uv_compile import BUILD_FAILED, TOO_NEW
from builder.support.errors import BadInput
from builder.support.versions import series
from builder.workflows.init.attempt import Attempt, Outcome
from builder.workflows.init.conflicts import account_of, is_named_in, loosened, settled, smallest_change
from builder.workflows.init.history import History
from builder.workflows.init.plan import Plan
from builder.workflows.init.project import Project

DAYS_LATER = (14, 60, 180, 365, 730)
MOST_LATER = 3
MOST_EARLIER_SERIES = 6
MOST_OTHER_PYTHONS = 3
# What uv prints.
TOO_EARLY = r"exclude.newer"
WRONG_PYTHON = rf"(requires?|depends on) Python|Python (ABI|implementation|version)|{BUILD_FAILED}"


def lock_or_mend(
    project: Project, plan: Plan, make_plan: Callable[[Project], Plan], attempt: Attempt, history: History
) -> Outcome:
    """Return the first outcome with a lock, or else that of the project's own plan."""
    first = attempt(plan)
    if first.lock:
        return first

    if excepted := with_later_packages(first, attempt):
        return excepted
    if earlier_framework := _with_earlier_framework(first, project, make_plan, attempt):
        return earlier_framework

    by_day = [first]
    for day in _later_days(plan.as_of or date.today()):
        if not _may_be_too_early(by_day[-1]):
            break
        later = make_plan(replace(project, day=day))
        by_day.append(attempt(_noted(later, f"Moved the date to {day}: as of {plan.as_of} it did not resolve.")))
        if by_day[-1].lock:
            return by_day[-1]

    for earlier in (first, by_day[-1]) if len(by_day) > 1 else (first,):
        if other := _on_another_python(earlier, attempt):
            return other

    return _with_other_pins(by_day, attempt, history) or first


def _with_other_pins(by_day: list[Outcome], attempt: Attempt, history: History) -> Outcome | None:
    """Change the fewest of the project's own lines, as of the earliest day on which that helps."""

    def attempt_at_any_date(plan: Plan) -> Outcome:
        # No pin gives way for want of a package that is only too new.
        outcome = attempt(plan)
        return outcome if outcome.lock else with_later_packages(outcome, attempt) or outcome

    if change := smallest_change(by_day[-1], attempt_at_any_date, history):
        for earlier in by_day:
            if lock := attempt_at_any_date(loosened(earlier.plan, change)).lock:
                return settled(earlier.plan, change, lock, attempt_at_any_date, history)
    return None


def with_later_packages(failed: Outcome, attempt: Attempt, most: int = MOST_LATER) -> Outcome | None:
    """Let a few packages be later than the date. A later date for all would bring releases that break old code."""
    plan, outcome = failed.plan, failed
    names: list[str] = []
    while not outcome.lock:
        too_new = [name for name in re.findall(TOO_NEW, outcome.failure) if name not in names]
        names += too_new
        if not too_new or len(names) > most:
            return None
        outcome = attempt(replace(plan, later=[*plan.later, *names]))
    pins = [wheel.exact for wheel in outcome.lock.installed_wheels if wheel.name in names]
    note = f"Took {', '.join(pins)} of a later date: the index has none that fits of {plan.as_of}."
    pinned = attempt(_noted(replace(plan, later=[*plan.later, *pins]), note))
    return pinned if pinned.lock else None


def _with_earlier_framework(
    failed: Outcome, project: Project, make_plan: Callable[[Project], Plan], attempt: Attempt
) -> Outcome | None:
    """Go back through the series of a framework that the project leaves open, while the failure names it."""
    first = failed.plan
    for _ in range(MOST_EARLIER_SERIES):
        key = next((key for key in failed.plan.open_frameworks if is_named_in(account_of(failed), key)), None)
        if key is None:
            return None
        limit = Requirement(f"{key}<{series(failed.plan.frameworks[key])}")
        project = replace(project, found=replace(project.found, constraints=[*project.found.constraints, limit]))
        try:
            plan = make_plan(project)
        except BadInput:
            # The project's range has no earlier one.
            return None
        failed = attempt(
            _noted(plan, f"Took an earlier {key}, since {first.frameworks[key]} does not go with the pins.")
        )
        if failed.lock:
            return failed
    return None


def _later_days(day: date) -> list[date]:
    today = date.today()
    later = [day + timedelta(days) for days in DAYS_LATER] + [today]
    return list(dict.fromkeys(min(each, today) for each in later)) if day < today else []


def _may_be_too_early(outcome: Outcome) -> bool:
    """Return whether a later day may help: it has more packages, and a later release of a framework that is open."""
    plan, failure = outcome.plan, outcome.failure
    return bool(re.search(TOO_EARLY, failure)) or any(is_named_in(failure, key) for key in plan.open_frameworks)


def _on_another_python(failed: Outcome, attempt: Attempt) -> Outcome | None:
    if not re.search(WRONG_PYTHON, failed.failure):
        return None
    plan = failed.plan
    for python in plan.other_pythons[:MOST_OTHER_PYTHONS]:
        note = f"Took Python {python} after all: on {plan.python} the packages did not resolve."
        outcome = attempt(_noted(replace(plan, python=python), note))
        if outcome.lock:
            return outcome
    return None


def _noted(plan: Plan, note: str) -> Plan:
    return replace(plan, notes=[*plan.notes, note])
