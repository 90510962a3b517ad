"""Whether this host's GPUs can run an image, and what to tell the user before it starts."""

from collections.abc import Sequence

from builder.catalog.fit import fit
from builder.catalog.lock import Lock
from builder.gpus.cards import capability_of
from builder.gpus.fit import Fit
from builder.gpus.nvml import DriverInfo, Gpu
from builder.gpus.selection import Selection
from builder.support.errors import Unavailable
from builder.workflows.records import fit_as_built


def gpu_warnings(lock: Lock, host: DriverInfo, selection: Selection) -> list[str]:
    """Return the warnings, or raise where its frameworks can run on none of the selected GPUs.

    Another package that cannot run only gets a warning, as the user's program may keep it on the CPU.
    """
    selected = host.selected(selection)
    if not selected:
        raise _no_gpu(host, selection)
    fits = {gpu: fit(lock, capability_of(gpu.capability), host.driver, packages=[]) for gpu in host.gpus}
    usable = [gpu for gpu in selected if fits[gpu].runs != "no"]
    if not usable:
        raise _none_fits(lock, host, selected[0], fits)

    lost = host.lost_among(selection)
    warnings = [f"{gpu}." for gpu in lost]
    for gpu in selected:
        verdict = fit_as_built(lock, capability_of(gpu.capability), host.driver)
        if verdict.runs == "no":
            what = lock.title if fits[gpu].runs == "no" else "A package of the image"
            warnings.append(f"{_refusal(what, host, gpu, verdict)}.")
            continue
        reasons = list(verdict.caveats)
        if verdict.runs != "natively":
            reasons.insert(0, verdict.reason)
        warnings += [f"On the {gpu.name} with driver {host.driver}, {reason}." for reason in reasons]
    if lost or len(usable) < len(selected):
        warnings.append(_how_to_select(usable))
    # Cards of one kind give the same ones.
    return list(dict.fromkeys(warnings))


def _no_gpu(host: DriverInfo, selection: Selection) -> Unavailable:
    if host.why_no_gpu:
        reason = host.why_no_gpu
    elif lost := host.lost_among(selection):
        reason = str(lost[0])
    else:
        reason = f"--gpus {selection} names none of this host's"
    fix = "`--cpu` runs it without one. `builder doctor` finds what is missing."
    return Unavailable(f"there is no GPU to run on: {reason}", fix, code="no-gpu")


def _none_fits(lock: Lock, host: DriverInfo, gpu: Gpu, fits: dict[Gpu, Fit]) -> Unavailable:
    if others := [other for other, verdict in fits.items() if verdict.runs != "no"]:
        advice = _how_to_select(others)
    else:
        advice = f"`builder list --gpu {gpu.capability} --driver {host.driver}` shows what can."
    summary = _refusal(lock.title, host, gpu, fits[gpu])
    return Unavailable(summary, f"{advice}\n`--cpu` runs it anyway.", code=fits[gpu].cause)


def _refusal(what: str, host: DriverInfo, gpu: Gpu, verdict: Fit) -> str:
    return f"{what} cannot run on the {gpu.name} with driver {host.driver}: {verdict.reason}"


def _how_to_select(gpus: Sequence[Gpu]) -> str:
    names = ", ".join(dict.fromkeys(gpu.name for gpu in gpus))
    indexes = ",".join(str(gpu.index) for gpu in gpus)
    return f"It can run on the {names}: `--gpus device={indexes}` selects that."
