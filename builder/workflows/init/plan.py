"""Makes every choice for a project."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from packaging.requirements import Requirement

from builder.lock.release import first_upload
from builder.lock.resolve import SETTLING_TIME
from builder.lock.together import disagreement
from builder.needs.nvidia_wheels import wheel_of
from builder.project.dependencies import PYTHONS, Dependencies
from builder.render.dockerfile import WORKSPACE
from builder.support.errors import BadInput
from builder.support.versions import series
from builder.workflows.init.history import History, is_pinned, last_commit
from builder.workflows.init.packages import choose_python, other_packages, system_packages
from builder.workflows.init.releases import Choice, choose_build, choose_release
from builder.workflows.init.wanted import Use, uses_of

# Pins show only when a project cannot have been written yet.
AFTER_THE_LAST_PIN = timedelta(days=30)


@dataclass(frozen=True)
class Plan:
    frameworks: dict[str, str]
    python: str
    cuda: str
    cuda_major: str | None
    """Where the framework has a build for each, and the project names one."""
    as_of: date
    indexes: list[str]
    apt: list[str]
    pip: list[str]
    constraints: list[str]
    env: dict[str, str]
    notes: list[str]


def plan(found: Dependencies, as_of: date | None, only: Sequence[str], history: History) -> Plan:
    allowed = [each for each in PYTHONS[:7] if found.allows(each)] or PYTHONS
    uses = uses_of(found, allowed[len(allowed) // 2])
    if absent := set(only) - {use.key for use in uses}:
        raise BadInput(f"{found.files[0]} does not use {absent.pop()}", "Leave --framework out, or add it there.")
    history.fetch(each.name for each in found.requirements if each.specifier or each.name in found.from_conda)
    day = as_of or _project_time(found, history)

    for_gpu = [use for use in uses if (use.key in only if only else use.meant_for != "cpu")] or uses[:1]
    choices: list[Choice] = []
    on_cpu: list[tuple[str, str | None]] = []
    for use in [*for_gpu, *(use for use in uses if use not in for_gpu)]:
        choice = (
            choose_build(use, *choose_release(use, found, day, history), found, history) if use in for_gpu else None
        )
        if choice and _joins(choice, choices, found):
            choices.append(choice)
        else:
            on_cpu.append(_for_the_cpu(use, choice, found, day, history))

    # A pin or a release that is later than the day would else be out of reach.
    earliest = [choice.uploaded + SETTLING_TIME for choice in choices] + _first_days(found.requirements, history)
    locked_on = min(max([day or date.min, *earliest]), date.today())
    if day and locked_on > day + SETTLING_TIME:
        found.notes.append(f"Packages are as of {locked_on}, since some that it needs were not there before.")
    lines = other_packages(found, choices, history)
    python = choose_python(found, choices, lines, locked_on, history)
    framework, version, cuda = choices[0].use.framework, choices[0].version, choices[0].use.cuda
    has_other_plugin = framework.gpu_distribution(version, cuda) != framework.gpu_distribution(version)
    return Plan(
        frameworks={choice.use.key: choice.version for choice in choices},
        python=python,
        cuda=_cuda(choices, locked_on, history),
        cuda_major=cuda if has_other_plugin else None,
        as_of=locked_on,
        indexes=_indexes(found, [*(choice.index for choice in choices), *(index for _, index in on_cpu)]),
        apt=system_packages(found, lines),
        pip=[*(line for line, _ in on_cpu), *map(str, lines), *found.addresses],
        constraints=[str(each) for each in found.constraints if all(each not in use.lines for use in uses)],
        env=_environment(found),
        notes=found.notes,
    )


def _project_time(found: Dependencies, history: History) -> date | None:
    if day := last_commit(found.files):
        found.notes.append(f"Open ranges are resolved as of {day}, the file's last commit. --as-of changes that.")
    elif any(map(is_pinned, found.requirements)) and (days := _first_days(found.requirements, history)):
        day = min(max(days) + AFTER_THE_LAST_PIN, date.today())
        found.notes.append(f"The file has no commit. Its pins suggest {day}, which is a guess. --as-of changes that.")
    else:
        found.notes.append("The file has no commit and no pin to date it by. --as-of gives it a date.")
    return day


def _first_days(lines: Sequence[Requirement], history: History) -> list[date]:
    return [day for each in lines if each.specifier and (day := history.first_day(each))]


def _joins(choice: Choice, others: Sequence[Choice], found: Dependencies) -> bool:
    library = disagreement({each.use.key: each.needs for each in [*others, choice] if each.needs})
    if others and not set(choice.pythons).intersection(*(each.pythons for each in others)):
        raise BadInput(f"{choice.use} and {others[0].use} have no Python in common", "Change one, and run this again.")
    if library and any("pytorch.org" not in each for each in found.indexes):
        found.notes.append(f"PyPI's builds disagree on {library}. The lock will look in the project's own index.")
    elif library:
        found.notes.append(f"The frameworks disagree on {library}. --framework chooses the one for the GPU.")
        return False
    return True


def _for_the_cpu(
    use: Use, choice: Choice | None, found: Dependencies, day: date | None, history: History
) -> tuple[str, str | None]:
    found.notes.append(f"Kept {use.framework.title} on the CPU, beside the framework for the GPU.")
    if use.meant_for == "cpu" and not use.framework.family:
        return str(use.lines[0]), None
    return use.framework.cpu_requirement(choice.version if choice else str(choose_release(use, found, day, history)[0]))


def _cuda(choices: Sequence[Choice], day: date, history: History) -> str:
    """That of the libraries which the frameworks share."""
    sharing = [each for each in choices if each.needs and each.use.framework.requires_wheels(each.needs)]
    choice = (sharing or [each for each in choices if each.needs] or choices)[0]
    if not (sharing and choice.use.framework.takes_later_cuda):
        return choice.cuda
    # It gets the latest of its major.
    runtimes = history.releases(wheel_of("cudart", choice.cuda, "0").partition("=")[0])
    current = [each for each, files in runtimes.items() if (first_upload(files) or date.max) <= day]
    return series(str(max(current, default=choice.cuda)))


def _indexes(found: Dependencies, needed: Sequence[str | None]) -> list[str]:
    own = [each for each in needed if each]
    for address in dict.fromkeys(each.rstrip("/") for each in found.indexes):
        if "download.pytorch.org" not in address and re.match("https?://", address):
            own.append(address)
        elif address not in own:
            found.notes.append(f"Left out the index {address[:100]}: the chosen builds are not from there.")
    found.notes += [
        f"Left out the page of links {each[:100]}: builder reads indexes only." for each in found.link_pages
    ]
    return list(dict.fromkeys(own))


def _environment(found: Dependencies) -> dict[str, str]:
    root, folders = found.files[0].parent, []
    for name in dict.fromkeys(found.folders):
        folder = (root / name / "src") if (root / name / "src").is_dir() else root / name
        if folder.is_dir() and folder.resolve().is_relative_to(root.resolve()):
            folders.append(f"{WORKSPACE}/{folder.resolve().relative_to(root.resolve()).as_posix()}".removesuffix("/."))
            found.notes.append(f"Did not install `-e {name}`, the project itself: `builder run` has it on PYTHONPATH.")
        else:
            found.notes.append(f"Left out {name[:100]}, a local path. Install it with `copy` and `run`.")
    return {"PYTHONPATH": ":".join(folders)} if folders else {}
