"""Resolves the packages that a spec adds, on top of its base and without touching the framework or its libraries."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from builder.catalog.lock import Added, Lock
from builder.catalog.stack import Wheel
from builder.host.network import NetworkSettings
from builder.lock import wheels
from builder.lock.conflict import SpecConflict
from builder.lock.resolve import question_for
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.frameworks.names import framework_named
from builder.needs.nvidia_wheels import component, sonames_in
from builder.project.dependencies import Dependencies, holds
from builder.support.versions import series


def resolve_additions(
    base: Lock, asked: Dependencies, key: str, network: NetworkSettings, latest: bool = False
) -> Added:
    """`key` is the part of the spec to blame. With `latest`, only today's packages will do."""
    if not asked.requirements and not asked.addresses:
        return Added(requested=asked.listing())
    own = question_for(base.spec, base.needs, wheels.Platform.of(base), base.as_of)
    kept = [wheel for wheel in base.wheels if _is_protected(wheel, base)]
    named = {each.name for each in asked.requirements + asked.constraints}
    question = replace(
        own,
        requirements=[*own.requirements, *_without_frameworks(asked, base, key), *asked.addresses],
        constraints=[*map(_exact, kept), *map(str, asked.constraints)],
        preferences=list(map(_exact, base.wheels)),
        # The image has these under another name.
        excluded=sorted(_twins(base)),
    )
    # Later packages are a last resort, and are first tried without moving any that the framework was proved with.
    today = replace(question, as_of=date.today())
    held = replace(today, constraints=[*today.constraints, *(_exact(w) for w in base.wheels if w.name not in named)])
    attempts = [held, question] if latest else [question] if base.spec.as_of else [question, held, today]
    for attempt in attempts:
        try:
            solution = wheels.resolve(attempt, network)
            break
        except wheels.Unsatisfiable as account:
            if attempt is attempts[-1]:
                summary = f"these packages cannot be installed beside {base.title} as of {attempt.as_of}"
                remedy = (
                    "The framework and its GPU libraries stay as they are. Change the package, `python` or `as_of`."
                )
                raise SpecConflict((key,), summary, f"{account}\n{remedy}") from None
    added = tuple(wheel for wheel in solution.wheels if _exact(wheel) not in question.preferences)
    _refuse_second_copies(added, base, key)
    return Added(requested=asked.listing(), as_of=attempt.as_of, wheels=added, sources=solution.sources)


def _exact(wheel: Wheel) -> str:
    return f"{wheel.name}=={wheel.version}"


def _is_protected(wheel: Wheel, base: Lock) -> bool:
    return bool(component(wheel.name)) or framework_named(wheel.name) in base.needs


def _twins(base: Lock) -> set[str]:
    names = {name for key in base.needs for name in FRAMEWORKS[key].all_distributions}
    return names - {wheel.name for wheel in base.wheels}


def _without_frameworks(asked: Dependencies, base: Lock, blamed: str) -> list[str]:
    """A requirements file names the framework too. That is fine if it is the image's."""
    others = []
    for requirement in (each for each in asked.requirements if holds(each.marker, series(base.python.version))):
        if (key := framework_named(requirement.name)) not in base.needs:
            others.append(str(requirement))
            continue
        framework, version = FRAMEWORKS[str(key)], base.spec.frameworks[str(key)]
        is_cpu_build = requirement.name in set(framework.cpu_distributions) & _twins(base)
        if is_cpu_build or requirement.url or not requirement.specifier.contains(version, prereleases=True):
            summary = f"{requirement} would replace the image's {framework.title} {version}"
            raise SpecConflict((blamed,), summary, "Remove it. To change the framework, change `frameworks`.")
    return others


def _refuse_second_copies(added: Sequence[Wheel], base: Lock, key: str) -> None:
    loaded = {name for needs in base.needs.values() for name in (*needs.libraries, *needs.late_libraries)}
    for wheel in added:
        if clashes := sorted(loaded & set(sonames_in(wheel.name, wheel.version))):
            summary = f"these packages bring {wheel.name}, whose {clashes[0]} would replace the image's"
            remedy = "If it comes with a second framework, list that under `frameworks`, or take its CPU build."
            raise SpecConflict((key,), summary, remedy)
