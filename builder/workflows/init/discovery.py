"""Resolves a project's packages once by themselves, to learn which framework they bring, and which release of it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from builder.catalog.spec import Spec
from builder.catalog.stack import Wheel
from builder.host.network import NetworkSettings
from builder.lock.additions import request_for_additions
from builder.lock.pylock import Solution
from builder.lock.python_choice import pythons_to_try
from builder.lock.source_record import SourceRecord
from builder.lock.unbuilt import source_records
from builder.lock.uv_compile import ResolveRequest, Unsatisfiable
from builder.lock.wheel_platform import Platform
from builder.lock.wheels import resolve_wheels
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.frameworks.names import framework_named
from builder.project.dependencies import Dependencies, package_of
from builder.project.fill import RUNS_ONLY
from builder.workflows.init.history import History

GLIBC = "2.35"
MOST_PYTHONS = 3
MOST_LATER = 10


@dataclass(frozen=True)
class Discovery:
    wheels: tuple[Wheel, ...]
    python: str
    day: date
    builds: tuple[SourceRecord, ...]
    """The packages that are compiled against a framework, or with nvcc."""


def discover(found: Dependencies, day: date | None, history: History, network: NetworkSettings) -> Discovery | None:
    """Return what the packages other than the frameworks amount to, or None if they cannot be resolved."""
    as_of = day or date.today()
    for asked, python in _attempts(found, day):
        request = request_for_additions(asked, Platform(python, GLIBC), as_of)
        request = replace(request, excluded=[*request.excluded, *_replaced_builds(found)])
        with suppress(Unsatisfiable):
            solution = _resolve_at_any_date(request, network)
            held = [wheel.name for wheel in solution.wheels if _is_held_back(wheel, found, as_of, history)]
            if held:
                solution = _resolve_at_any_date(_yielding_to(held, request, network), network)
            builds = tuple(record for record in source_records(solution, network) if record.needs_a_stage)
            return Discovery(solution.wheels, python, as_of, builds)
    return None


def _replaced_builds(found: Dependencies) -> list[str]:
    """Return the CPU builds of the named frameworks. The image has none of them, and PyPI has deleted old jaxlibs."""
    keys = {framework_named(line.name) for line in found.requirements if line.name != RUNS_ONLY}
    return sorted(name for key in keys if key for name in FRAMEWORKS[key].cpu_distributions)


def _yielding_to(frameworks: list[str], request: ResolveRequest, network: NetworkSettings) -> ResolveRequest:
    """Return a request in which the frameworks' own dependencies only constrain. The latest numpy holds none back."""
    own = {wheel.name for wheel in _resolve_at_any_date(replace(request, requirements=frameworks), network).wheels}
    yielding = [line for line in request.requirements if package_of(line) in own and "[" not in line]
    others = [line for line in request.requirements if line not in yielding]
    return replace(request, requirements=others, constraints=[*request.constraints, *yielding])


def _resolve_at_any_date(request: ResolveRequest, network: NetworkSettings) -> Solution:
    """Return the pins as of the request's date, but for the packages that cannot be had of that date."""
    try:
        return resolve_wheels(request, network)
    except Unsatisfiable as failure:
        too_new = sorted(failure.too_new - set(request.undated))
        if not too_new or len(request.undated) > MOST_LATER:
            raise
    return _resolve_at_any_date(replace(request, undated=[*request.undated, *too_new]), network)


def from_pypi_alone(found: Dependencies) -> Dependencies:
    """Return the dependencies less all that needs another host: addresses, and builds such as +cu118."""

    def plain(lines: list[Requirement]) -> list[Requirement]:
        return [_without_build(line) for line in lines if not line.url]

    return replace(
        found,
        requirements=plain(found.requirements),
        constraints=plain(found.constraints),
        overrides=plain(found.overrides),
        addresses=[],
    )


def take_frameworks(discovery: Discovery, found: Dependencies, history: History) -> bool:
    """Add each framework that the packages bring, in the releases that they take. Return whether that said anything."""
    named = {framework_named(line.name) for line in found.requirements} - {None}
    wheels = sorted(discovery.wheels, key=lambda wheel: is_gpu_build(wheel.name))
    brought = {key: wheel for wheel in wheels if (key := framework_named(wheel.name))}
    before = found.listing()
    for key, wheel in brought.items():
        if key not in named:
            if not is_gpu_build(wheel.name) and len(named | set(brought)) > 1:
                continue
            found.requirements.append(Requirement(wheel.name))
            found.notes.append(f"Its packages bring {FRAMEWORKS[key].title}, which it does not name.")
        if _is_held_back(wheel, found, discovery.day, history):
            # A later release might else be chosen, which the packages take only in their oldest versions.
            found.constraints.append(Requirement(f"{wheel.name}<={Version(wheel.version).public}"))
    return found.listing() != before


def is_gpu_build(name: str) -> bool:
    return any(name in framework.distributions for framework in FRAMEWORKS.values())


def _is_held_back(wheel: Wheel, found: Dependencies, day: date, history: History) -> bool:
    """Return whether the wheel is a framework of which the project's own range had a later release on that day."""
    if not framework_named(wheel.name):
        return False
    later = Requirement(f"{wheel.name}>{Version(wheel.version).public}")
    for line in found.requirements + found.constraints:
        if line.name == wheel.name:
            later.specifier &= line.specifier
    first_day = history.first_day(later)
    return first_day is not None and first_day <= day


def _attempts(found: Dependencies, day: date | None) -> Iterator[tuple[Dependencies, str]]:
    # As a constraint, a framework's range holds without its latest release being tried first.
    frameworks = [_without_extras(line) for line in found.requirements if framework_named(line.name)]
    others = [line for line in found.requirements if not framework_named(line.name)]
    asked = replace(found, requirements=others, constraints=found.constraints + frameworks)

    usual = pythons_to_try(Spec(frameworks={}, as_of=day))
    pythons = [python for python in usual if found.allows(python)][:MOST_PYTHONS] or usual[:1]
    for python in pythons:
        yield asked, python
    if not frameworks:
        # The pins conflict, which is mended later. Their names alone still tell the framework.
        names = [line if line.url else Requirement(line.name) for line in others]
        yield replace(asked, requirements=names, constraints=[]), pythons[0]


def _without_build(line: Requirement) -> Requirement:
    copy = Requirement(str(line))
    copy.specifier = SpecifierSet(",".join(str(clause).partition("+")[0] for clause in line.specifier))
    return copy


def _without_extras(line: Requirement) -> Requirement:
    copy = Requirement(str(line))
    copy.extras = set()
    return copy
