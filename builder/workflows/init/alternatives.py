"""Chooses among ranges of which any would do, such as Poetry's ^1.26 || ^3.0."""

from datetime import date

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from builder.project.dependencies import Alternatives, Dependencies
from builder.workflows.init.history import History


def settle_alternatives(found: Dependencies, day: date | None, history: History) -> None:
    """Give each requirement that has alternatives one of them, and note which."""
    for requirement in found.requirements:
        own = [alternatives for alternatives in found.alternatives if alternatives.belong_to(requirement)]
        if own:
            requirement.specifier = _choose(own[0], day, history)
            listed = " or ".join(str(versions) for versions in own[0].ranges)
            found.notes.append(f"Took {requirement.name}{requirement.specifier}, since pip cannot say {listed}.")


def _choose(alternatives: Alternatives, day: date | None, history: History) -> SpecifierSet:
    """Return the last range that could be met on the day, else the last that can be met today, else the last."""
    met_today = []
    met_on_the_day = []
    for versions in alternatives.ranges:
        requirement = Requirement(f"{alternatives.name}{versions}")
        if not history.pinned_files(requirement):
            continue
        met_today.append(versions)
        first_day = history.first_day(requirement)
        if day and first_day and first_day <= day:
            met_on_the_day.append(versions)
    if met_on_the_day:
        return met_on_the_day[-1]
    if met_today:
        return met_today[-1]
    return alternatives.ranges[-1]
