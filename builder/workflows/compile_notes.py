"""What a user should know of a lock's compiled packages before the build starts."""

from builder.catalog.lock import Added, Compiler, Lock
from builder.gpus.cards import capability_of, written
from builder.render.dockerfile import flavors_of
from builder.support.words import some_of


def compile_notes(lock: Lock) -> list[str]:
    added = lock.added
    if not added:
        return []
    notes = _about_the_compiler(lock, added, added.compiler) if added.compiler else []
    if added.compiling_at_run_time and lock.spec.nvcc is False:
        notes.append(f"With `nvcc: false`, these cannot compile their kernels: {some_of(added.compiling_at_run_time)}.")
    compiled = [extension.name for extension in added.compiled]
    if as_wheels := [name for name, wanted in lock.spec.compile_choices.items() if wanted and name not in compiled]:
        notes.append(f"These come as wheels, so what `compile` says of them is not used: {some_of(as_wheels)}.")
    if added.partly_read:
        remedy = "Add what they lack under `pip`."
        if set(added.partly_read) - set(compiled):
            remedy += " Or set BUILDER_RUN_SETUP=1, which runs their code on this machine."
        notes.append(f"Only running setup.py would tell all requirements of {some_of(added.partly_read)}. {remedy}")
    return notes


def _about_the_compiler(lock: Lock, added: Added, compiler: Compiler) -> list[str]:
    notes = []
    names_by_targets: dict[tuple[str, ...], list[str]] = {}
    for extension in added.compiled:
        if extension.has_kernels:
            names_by_targets.setdefault(extension.targets, []).append(extension.name)
        else:
            notes.append(f"The build compiles {extension.name}, and expects no GPU code in it.")
    for targets, names in names_by_targets.items():
        note = f"The build compiles {', '.join(names)} for compute capability {', '.join(targets)}."
        notes.append(note if lock.spec.gpus else f"{note} Name your cards, as in `gpus: [A100]`, and it is quicker.")
    for name in lock.spec.gpus:
        if added.compiled and written(capability_of(name)) not in compiler.targets:
            notes.append(f"CUDA {lock.stack.cuda} is older than the {name}, which gets an earlier card's code.")
    if compiler.is_kept and added.compiling_at_run_time:
        notes.append(f"The image keeps nvcc, since these compile as they run: {some_of(added.compiling_at_run_time)}.")

    cuda, flavors = lock.stack.cuda, flavors_of(lock)
    if len(flavors) == 1:
        notes.append(f"Only the {flavors[0]} flavor has an nvcc for CUDA {cuda}.")
    if compiler.portable_cuda not in (None, cuda):
        notes.append(f"The portable flavor has no nvcc {cuda}, and takes {compiler.portable_cuda}.")
    return notes
