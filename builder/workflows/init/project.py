"""Settles what a project means, before any version is chosen: its pins, its day and the frameworks that it implies."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from packaging.requirements import Requirement

from builder.host.http import BadAnswer
from builder.lock.package_needs import CudaNeeds, cuda_needs, is_gpu_package
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.frameworks.names import framework_implied, framework_named
from builder.project.dependencies import Dependencies
from builder.project.fill import RUNS_ONLY, frameworks_in
from builder.project.source_build import SourceBuild
from builder.support.errors import BadInput, Unavailable
from builder.workflows.init.alternatives import settle_alternatives
from builder.workflows.init.dates import committed_day, project_day
from builder.workflows.init.discovery import Discovery, discover, from_pypi_alone, is_gpu_build, take_frameworks
from builder.workflows.init.history import History, is_pinned, worth_asking_about
from builder.workflows.init.names import mend_names
from builder.workflows.init.pins import take_pins
from builder.workflows.init.python import narrow_to_wheels

CUDA_FOR_SOURCES = "12"


@dataclass(frozen=True)
class Project:
    found: Dependencies
    day: date | None
    python: str | None = None
    """One on which its packages are known to resolve."""
    gpu_packages: tuple[CudaNeeds, ...] = ()
    """Those that need no framework. They are read only where they may be all that uses the GPU."""


def understand(found: Dependencies, as_of: date | None, history: History, will_lock: bool) -> Project:
    """Return the project, with every framework that it needs among its requirements."""
    mend_names(found)
    take_pins(found)
    narrow_to_wheels(found)
    committed = None if as_of else committed_day(found)
    settle_alternatives(found, as_of or committed, history)
    history.fetch([*found.from_conda, *(line.name for line in worth_asking_about(found, found.requirements))])
    day = as_of or project_day(found, committed, history)

    add_implied_frameworks(found)
    main = _main_lines(found)
    if main and not (will_lock and _may_hide_a_framework(found, main)):
        return Project(found, day)

    discovery = discover(from_pypi_alone(found), day, history, history.index.network)
    if not main and not _uses_the_gpu(found, discovery):
        if add_framework_of_the_code(found):
            return Project(found, day)
        discovery = _discover_with_other_hosts(found, day, history)
    if not discovery:
        add_locked_frameworks(found)
        return Project(found, day)
    if take_frameworks(discovery, found, history):
        day = discovery.day
    builds = {record.name: record.build for record in discovery.builds}
    _add_frameworks_of_builds(builds, found)
    packages = [] if _main_lines(found) else cuda_needs(discovery.wheels, history.index.network)
    if (builds or _own_builds(found)) and not (_main_lines(found) or packages or found.cuda):
        found.cuda = CUDA_FOR_SOURCES
        found.notes.append(
            f"Took CUDA {found.cuda}, which more GPUs and drivers run than a later one: nothing names one."
        )
    return Project(found, day, discovery.python, tuple(packages))


def add_implied_frameworks(found: Dependencies) -> None:
    """Add the frameworks that a notebook imports, and else the one that a well-known package runs on."""
    named = frameworks_in(found)
    for key, framework in FRAMEWORKS.items():
        if framework.module in found.imported and key not in named:
            found.requirements.insert(0, Requirement(key))
            found.notes.append(f"It imports {framework.title}, and does not install it.")
    implied = next(filter(None, (framework_implied(line.name) for line in found.requirements)), None)
    if implied and set(frameworks_in(found)) <= {RUNS_ONLY}:
        found.requirements.insert(0, Requirement(implied))
        found.notes.append(f"It has packages that need {FRAMEWORKS[implied].title}, which it does not name.")
    _add_frameworks_of_builds(_own_builds(found), found)


def _own_builds(found: Dependencies) -> dict[str, SourceBuild]:
    return {package.name: package.build for package in found.local if package.build}


def _add_frameworks_of_builds(builds: Mapping[str, SourceBuild], found: Dependencies) -> None:
    for name, build in builds.items():
        named = {framework_named(line.name) for line in found.requirements}
        if build.frameworks and named.isdisjoint(build.frameworks):
            found.requirements.insert(0, Requirement(build.frameworks[0]))
            found.notes.append(
                f"{name} is compiled against {FRAMEWORKS[build.frameworks[0]].title}, and does not list it."
            )


def add_framework_of_the_code(found: Dependencies) -> bool:
    """Add the framework that most files import, and return whether there is one. transformers, for one, brings none."""
    key = max(FRAMEWORKS, key=lambda key: found.in_code[FRAMEWORKS[key].module])
    if not found.in_code[FRAMEWORKS[key].module]:
        return False
    found.requirements.insert(0, Requirement(key))
    found.notes.append(f"Its code imports {FRAMEWORKS[key].title}, which it does not install.")
    return True


def add_locked_frameworks(found: Dependencies) -> None:
    """Add the frameworks of the lock file, for want of a resolution that tells whether they are installed."""
    if _main_lines(found):
        return
    for key in frameworks_in(found):
        if key != RUNS_ONLY:
            found.requirements.insert(0, Requirement(key))
            found.notes.append(f"Its lock file has {FRAMEWORKS[key].title}, which it does not name.")


def _main_lines(found: Dependencies) -> list[Requirement]:
    return [line for line in found.requirements if framework_named(line.name) not in (None, RUNS_ONLY)]


def _may_hide_a_framework(found: Dependencies, main: list[Requirement]) -> bool:
    """Return whether the other packages may bring a second framework, or narrow the range of the first."""
    named = {framework_named(line.name) for line in found.requirements}
    if found.lock_file:
        return any(is_gpu_build(pin.name) and framework_named(pin.name) not in named for pin in found.locked)
    # Of the frameworks, it is PyTorch that other packages require.
    return "torch" not in named or not any(map(is_pinned, main))


def _uses_the_gpu(found: Dependencies, discovery: Discovery | None) -> bool:
    names = [line.name for line in found.requirements]
    names += [each.name for each in (discovery.wheels if discovery else found.locked)]
    compiles = _own_builds(found) or (discovery and discovery.builds)
    return bool(found.cuda or compiles) or any(framework_named(name) or is_gpu_package(name) for name in names)


def _discover_with_other_hosts(found: Dependencies, day: date | None, history: History) -> Discovery | None:
    """Return what the packages bring with those from repositories and other indexes, or raise if none uses a GPU."""
    discovery = None
    if found.addresses or found.indexes or found.link_pages or any(line.url for line in found.requirements):
        try:
            network = history.index.network.with_indexes(found.indexes, found.link_pages)
            discovery = discover(found, day, history, network)
        except BadAnswer:
            raise
        except Unavailable:
            found.notes.append("Could not learn its framework, which may come with a package from another host.")
            return None
    if not _uses_the_gpu(found, discovery):
        raise BadInput(
            f"{found.source} names none of {', '.join(FRAMEWORKS)}, and no package that brings one or uses CUDA",
            "If the code needs one all the same, add it there, or run `builder add FRAMEWORK==VERSION`.",
        )
    return discovery
