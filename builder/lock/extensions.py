"""Decides which added packages are compiled in stages of their own, and pins what compiles them."""

import re
from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from builder.catalog.additions import CompileSettings
from builder.catalog.lock import Added, Compiler, Extension, Lock
from builder.catalog.spec import Spec
from builder.catalog.stack import Wheel
from builder.gpus.cards import Capability, written
from builder.host.network import NetworkSettings
from builder.lock.additions import resolve_additions
from builder.lock.conflict import SpecConflict
from builder.lock.devel import devel_image, resolve_portable_nvcc
from builder.lock.source_record import SourceRecord
from builder.lock.targets import choose_targets, refuse_unserved, targets_of
from builder.lock.unbuilt import source_records
from builder.lock.wheels import may_run_setup
from builder.needs.frameworks import FRAMEWORKS
from builder.project.dependencies import ADDRESS, Dependencies, package_of
from builder.project.extensions.known import always_compiles_at_run_time, known_variables, may_compile_at_run_time
from builder.project.source_build import SourceBuild

OF_AN_EXTRA = r"[^;]*;.*\bextra\b"


def with_extensions(added: Added, spec: Spec, base: Lock, blamed: str, network: NetworkSettings) -> Added:
    """Return the additions with what is compiled and the compiler for it, or raise SpecConflict."""
    records = source_records(added, network)
    builds = _builds(added, records, spec)
    with_kernels = [name for name, build in builds.items() if _has_kernels(name, build, spec)]
    at_run_time = _compiling_at_run_time(added, records, with_kernels)
    is_kept = bool(at_run_time) if spec.nvcc is None else spec.nvcc
    were_run = [record.name for record in records if may_run_setup() and record.name not in builds]
    partly_read = tuple(record.name for record in records if not record.is_whole and record.name not in were_run)
    added = added.model_copy(update={"compiling_at_run_time": at_run_time, "partly_read": partly_read})

    targets = choose_targets(spec.gpus if builds or is_kept else (), base)
    refuse_unserved(spec.gpus, base)
    if not builds and not is_kept:
        return added
    compiler = _compiler(base, targets, is_kept, network)
    if not compiler.nvidia_image and not compiler.portable:
        key = "local" if any(package.build for package in added.local) else blamed
        raise _no_compiler(base, [*builds, *at_run_time], "nvcc" if spec.nvcc else key)

    extensions = {}
    compiled = {record.name: record for record in records if record.name in builds}
    for name, build in builds.items():
        _require_frameworks(name, build, base)
        tools = _with_what_they_require([*build.tools, *spec.compile.get(name, CompileSettings()).pip], compiled)
        against = [other for other in builds if other != name and other in map(package_of, tools)]
        extensions[name] = Extension(
            name=name,
            has_kernels=name in with_kernels,
            targets=tuple(map(written, targets_of(name, targets, spec.gpus))),
            tools=_pin_tools(name, [line for line in tools if package_of(line) not in against], base, network),
            built_against=tuple(against),
            variables=dict.fromkeys(build.force_variables, "TRUE") | known_variables(name),
        )
    return added.model_copy(update={"compiled": _in_order(extensions, blamed), "compiler": compiler})


def _builds(added: Added, records: Sequence[SourceRecord], spec: Spec) -> dict[str, SourceBuild]:
    """Return the builds that get a stage: those that need one, and those that the spec asks for."""
    builds = {each.name: each.build for each in records if spec.compile_choices.get(each.name, each.needs_a_stage)}
    builds |= {package.name: package.build for package in added.local if package.build}
    installed = {*(wheel.name for wheel in added.wheels), *map(package_of, added.sources)}
    installed |= {package.name for package in added.local}
    for name in spec.compile:
        if name not in installed:
            remedy = "Add it under `pip` or `local`, or remove it here."
            raise SpecConflict(("compile", name), f"the spec adds no package named {name} to compile", remedy)
    return builds


def _has_kernels(name: str, build: SourceBuild, spec: Spec) -> bool:
    stated = spec.compile.get(name, CompileSettings()).kernels
    return (build.has_cuda and not always_compiles_at_run_time(name)) if stated is None else stated


def _compiling_at_run_time(
    added: Added, records: Sequence[SourceRecord], with_kernels: Sequence[str]
) -> tuple[str, ...]:
    # A wheel whose version names its build has been compiled.
    names = [wheel.name for wheel in added.wheels if "+" not in wheel.version] + [each.name for each in records]
    names += [package.name for package in added.local]
    found = [name for name in names if may_compile_at_run_time(name)]
    found += [record.name for record in records if record.compiles_at_run_time]
    return tuple(name for name in dict.fromkeys(found) if name not in with_kernels)


def _compiler(base: Lock, targets: Sequence[Capability], is_kept: bool, network: NetworkSettings) -> Compiler:
    cuda, portable = resolve_portable_nvcc(base, network) or (None, None)
    return Compiler(
        nvidia_image=devel_image(base.stack),
        portable=portable,
        portable_cuda=cuda,
        targets=tuple(map(written, targets)),
        is_kept=is_kept,
    )


def _no_compiler(base: Lock, names: Sequence[str], blamed: str) -> SpecConflict:
    wanting = f", which {', '.join(dict.fromkeys(names))} would need" if names else ""
    summary = f"neither flavor has an nvcc for CUDA {base.stack.cuda}{wanting}"
    remedy = "Take a framework for CUDA 11 to 13, name a page with a prebuilt wheel in `find_links`, or do without."
    return SpecConflict((blamed,), summary, remedy)


def _require_frameworks(name: str, build: SourceBuild, base: Lock) -> None:
    if build.frameworks and not set(build.frameworks) & set(base.spec.frameworks):
        key = build.frameworks[0]
        summary = f"{name} is compiled against {FRAMEWORKS[key].title}, which the image does not have for the GPU"
        raise SpecConflict(("frameworks",), summary, f"Add `{key}` under `frameworks`, or remove the package.")


def _with_what_they_require(tools: Sequence[str], compiled: Mapping[str, SourceRecord]) -> list[str]:
    """A tool that is compiled too is copied from its stage, so no resolver brings its requirements."""
    lines = list(tools)
    for line in lines:
        if record := compiled.get(str(package_of(line))):
            lines += [each for each in record.requires if each not in lines and not re.match(OF_AN_EXTRA, each)]
    return lines


def _pin_tools(name: str, lines: Sequence[str], base: Lock, network: NetworkSettings) -> tuple[Wheel, ...]:
    """They are resolved on the base alone, so that no other added package can make the stage run again."""
    asked = Dependencies()
    for line in lines:
        if re.search(ADDRESS, line):
            summary = f"the build of {name} can have only tools from an index, not {line[:80]}"
            raise SpecConflict(("compile", name), summary, "Name a release of it.")
        asked.add(line, f"the build of {name}")
    # A package may be later than the spec's date, and then so may its tools.
    undated = base.model_copy(update={"spec": base.spec.model_copy(update={"as_of": None})})
    try:
        return resolve_additions(undated, asked, "compile", network).wheels
    except SpecConflict as conflict:
        summary = f"the tools that build {name} cannot be installed beside {base.title}"
        raise SpecConflict(("compile", name), summary, conflict.reason) from None


def _in_order(extensions: Mapping[str, Extension], blamed: str) -> tuple[Extension, ...]:
    graph = {name: extensions[name].built_against for name in sorted(extensions)}
    try:
        return tuple(extensions[name] for name in TopologicalSorter(graph).static_order())
    except CycleError as cycle:
        summary = f"the builds of {', '.join(dict.fromkeys(cycle.args[1]))} require each other"
        raise SpecConflict((blamed,), summary, "Take a prebuilt wheel of one.") from None
