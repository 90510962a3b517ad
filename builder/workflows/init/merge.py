"""Carries a project's change into its spec. What the project has not changed stays as the spec has it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from builder.needs.frameworks import FRAMEWORKS
from builder.needs.frameworks.names import framework_named
from builder.project.dependencies import ADDRESS, parse_requirement
from builder.workflows.init.edit import subject_of
from builder.workflows.init.plan import Plan
from builder.workflows.init.record import Asked
from builder.workflows.init.sources import MAKERS

OF_PACKAGES = ("pip", "constraints", "overrides")
OF_ADDRESSES = ("indexes", "find_links")


def merged(spec: Plan, before: Asked, now: Asked, fresh: Plan) -> Plan:
    """Return the spec's plan with the change from `before` to `now`. `fresh` is what `init` would write now."""
    changed = {key: _changed(getattr(before, key), getattr(now, key)) for key in OF_PACKAGES}
    names = {name for each in changed.values() for name in each}
    plan = replace(spec, notes=[], later=[line for line in spec.later if subject_of(line) not in names])

    addresses = [address for key in OF_ADDRESSES for address in set(getattr(before, key)) ^ set(getattr(now, key))]
    is_about_frameworks = (
        before.cuda != now.cuda or any(map(framework_named, names)) or any(map(_is_a_makers, addresses))
    )
    if is_about_frameworks:
        plan = _with_frameworks_of(fresh, plan)
        for key in OF_PACKAGES:
            changed[key] |= {name for name in map(subject_of, getattr(fresh, key)) if _goes_with_a_framework(name)}
    if (is_about_frameworks or before.python != now.python) and plan.python not in (fresh.python, *fresh.other_pythons):
        plan = replace(plan, python=fresh.python)

    for key in OF_PACKAGES:
        lines = getattr(plan, key)
        for name in sorted(changed[key]):
            old, new = _about(name, getattr(before, key)), _about(name, getattr(fresh, key))
            lines = _with_package(lines, name, old, new, plan.notes)
        plan = plan.with_lists({key: lines})
    for key in (*OF_ADDRESSES, "apt", "local"):
        lines = _with_others(getattr(plan, key), getattr(before, key), getattr(now, key), getattr(fresh, key))
        plan = plan.with_lists({key: lines})
    return replace(plan, notes=[*(note for note in fresh.notes if _is_about(names, note)), *plan.notes])


def _changed(before: Sequence[str], now: Sequence[str]) -> set[str]:
    return {subject_of(line) for line in set(before) ^ set(now)}


def _about(name: str, lines: Iterable[str]) -> list[str]:
    return [line for line in lines if subject_of(line) == name]


def _with_frameworks_of(fresh: Plan, plan: Plan) -> Plan:
    if (fresh.frameworks, fresh.named_cuda) == (plan.frameworks, plan.named_cuda):
        return plan
    addresses = {
        key: [
            *(each for each in getattr(plan, key) if not _is_a_makers(each)),
            *filter(_is_a_makers, getattr(fresh, key)),
        ]
        for key in OF_ADDRESSES
    }
    moved = replace(plan, frameworks=fresh.frameworks, named_cuda=fresh.named_cuda, as_of=fresh.as_of)
    return moved.with_lists(addresses)


def _with_package(lines: list[str], name: str, old: list[str], new: list[str], notes: list[str]) -> list[str]:
    """Return the lines with the `new` ones for the `old`. One of the spec's own gives way only to a version."""
    own = [line for line in _about(name, lines) if _normal(line) not in (*old, *new)]
    if own and any(map(_names_a_version, new)):
        notes.append(f"The project's {', '.join(new)} takes the place of the spec's {', '.join(own)}.")
        own = []
    elif own and old and not new:
        notes.append(
            f"The project no longer lists {name}. The spec's {', '.join(own)} stays, as it is not the project's line."
        )
    kept = [line for line in lines if subject_of(line) != name or line in own or _normal(line) in new]
    present = {_normal(line) for line in _about(name, kept)}
    return kept + [line for line in new if line not in present]


def _with_others(lines: list[str], before: Sequence[str], now: Sequence[str], fresh: list[str]) -> list[str]:
    gone = {line.rstrip("/") for line in set(before) - set(now)} - {line.rstrip("/") for line in fresh}
    come = {line.rstrip("/") for line in set(now) - set(before)}
    kept = [line for line in lines if line.rstrip("/") not in gone]
    return kept + [line for line in fresh if line.rstrip("/") in come and line not in kept]


def _normal(line: str) -> str:
    return line if re.fullmatch(ADDRESS, line) else str(parse_requirement(line, ""))


def _names_a_version(line: str) -> bool:
    return bool(re.search(r"[=<>@]", line.partition(";")[0]))


def _is_a_makers(address: str) -> bool:
    return bool(re.search(MAKERS, address))


def _goes_with_a_framework(name: str) -> bool:
    return bool(framework_named(name)) or any(name in framework.family for framework in FRAMEWORKS.values())


def _is_about(names: set[str], note: str) -> bool:
    return not names.isdisjoint(re.findall(r"[\w-]+(?:\.\w+)*", note))
