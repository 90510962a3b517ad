"""Chooses a framework's release and its build."""

from dataclasses import dataclass
from datetime import date

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from builder.catalog.spec import Spec
from builder.lock.index import is_linux_wheel
from builder.lock.release import first_upload, pythons_of, read_release
from builder.lock.stack_choice import base_for, choose_stack
from builder.needs.needs import Needs
from builder.project.dependencies import PYTHONS, Dependencies
from builder.support.errors import BadInput
from builder.support.versions import agree, series
from builder.workflows.init.history import Files, History, is_pinned
from builder.workflows.init.wanted import Use


@dataclass(frozen=True)
class Choice:
    use: Use
    version: str
    cuda: str
    index: str | None
    pythons: list[str]
    uploaded: date
    needs: Needs | None
    """None for a build on another index than PyPI, which is not contacted."""


def gpu_releases(use: Use, history: History) -> dict[Version, Files]:
    """Those that an image can be made of."""
    framework, found = use.framework, {}
    for project in framework.distributions:
        for version, files in history.releases(project).items():
            wheels = [file for file in files if is_linux_wheel(file.filename)]
            is_own = framework.gpu_distribution(str(version), use.cuda) == project and not version.local
            if is_own and version >= Version(framework.oldest) and _pythons(wheels):
                found[version] = wheels
    return found


def _pythons(wheels: Files) -> list[str]:
    return [each for each in pythons_of(file.filename for file in wheels) if each in PYTHONS]


def choose_release(use: Use, found: Dependencies, day: date | None, history: History) -> tuple[Version, Files]:
    """With no day, a floor is taken to be what the authors ran."""
    framework, releases = use.framework, gpu_releases(use, history)
    allowed = sorted(use.versions.filter(releases))
    if not allowed:
        raise _none_allowed(use, releases, found)
    for fits in (
        lambda version: not all(file.is_yanked for file in releases[version]),
        lambda version: _suits_companions(use, version, found),
        lambda version: any(map(found.allows, _pythons(releases[version]))),
    ):
        allowed = list(filter(fits, allowed)) or allowed
    has_floor_only = use.versions and all(each.operator in (">=", ">", "!=") for each in use.versions)
    current = [each for each in allowed if (first_upload(releases[each]) or date.min) <= (day or date.max)]

    if current and (day or not has_floor_only):
        version, why = current[-1], f"the latest that it allows {f'on {day}' if day else 'today, which is a guess'}"
    else:
        is_older = use.versions.contains(framework.oldest) and framework.for_older_code in map(
            series, map(str, allowed)
        )
        wanted = framework.for_older_code if is_older else series(str(allowed[0]))
        version = max(each for each in allowed if series(str(each)) == wanted)
        why = "the nearest to its lower bound" + ", which is a guess" * (not day)
    why = "what it pins" if len(allowed) == 1 and any(map(is_pinned, use.lines)) else why
    found.notes.append(f"{framework.title} {version} for {use}: {why}.")
    return version, releases[version]


def choose_build(use: Use, version: Version, wheels: Files, found: Dependencies, history: History) -> Choice:
    framework, key = use.framework, use.key
    project = framework.gpu_distribution(str(version), use.cuda)
    if use.meant_for == "cpu" or (use.meant_for == "either" and project != key):
        found.notes.append(f"Swapped the CPU-only build for its GPU twin, {framework.gpu_requirement(str(version))}.")
    named = f"{version}+{use.local}" if use.local.startswith("cu") else str(version)
    build, needs = framework.choose_build(named, use.cuda), None
    spec = Spec(frameworks={key: build.version if build else str(version)})
    if build and build.index:
        base_for(spec, key, cuda := build.cuda)
    elif needs := read_release(framework, project, wheels, history.index).needs:
        cuda = needs.cuda if needs.own_cuda else choose_stack(spec, {key: needs}).cuda
    else:
        raise BadInput(f"{framework.title} {version} has no build for CUDA", "Pin another release.")

    why = build.why if build else "the wheel is built for it"
    later = " or a later minor" * (framework.takes_later_cuda and bool(needs and needs.own_cuda))
    other = f" The project names CUDA {use.cuda}." * bool(use.cuda and not build and not agree(use.cuda, cuda))
    old = " No Ampere or later GPU runs that." * (Version(cuda) < Version("11"))
    found.notes.append(f"CUDA {cuda}{later} for {framework.title} {spec.frameworks[key]}: {why}.{other}{old}")
    index, uploaded = build.index if build else None, first_upload(wheels) or date.today()
    return Choice(use, spec.frameworks[key], cuda, index, _pythons(wheels), uploaded, needs)


def companion_fits(line: Requirement, wanted: str) -> bool:
    versions = SpecifierSet(",".join(str(each).partition("+")[0] for each in line.specifier))
    return any(versions.contains(f"{wanted}.{patch}") for patch in range(4))


def _suits_companions(use: Use, version: Version, found: Dependencies) -> bool:
    wanted = use.framework.companion_series(str(version))
    return all(companion_fits(each, wanted[each.name]) for each in found.requirements if each.name in wanted)


def _none_allowed(use: Use, releases: dict[Version, Files], found: Dependencies) -> BadInput:
    framework, where = use.framework, str(found.files[0])
    final = sorted(each for each in releases if not each.is_prerelease)
    bounds = [Version(each.version.rstrip(".*")) for each in use.versions]
    if final and bounds and max(bounds) >= final[0]:
        near = [each for each in final if each < max(bounds)][-1:] + [each for each in final if each > max(bounds)][:1]
        remedy = f"The nearest are {' and '.join(map(str, near))}. Change the line."
        return BadInput(f"no release of {framework.title} for the GPU on Linux satisfies {use}", remedy, where=where)
    remedy = f"The code may run on {framework.title} {framework.for_older_code}. To try, change that line."
    return BadInput(
        f"{use} is older than {framework.oldest}, the first that builder makes images of", remedy, where=where
    )
