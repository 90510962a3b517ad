"""Whether an image runs on a GPU and a driver, from its wheel's GPU code and what its libraries support."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from builder.gpus.cards import Capability, capability_of, written
from builder.gpus.drivers import cuda_that_came_with, driver_that_compiles_ptx_of
from builder.gpus.faults import KnownFault, faults_of, verdict_on_every_gpu
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.needs import Needs
from builder.support.tables import table_beside
from builder.support.versions import release

Runs = Literal["natively", "after compiling", "no", "unknown"]
WORST_FIRST = ("no", "unknown", "after compiling", "natively")


@dataclass(frozen=True)
class Fit:
    runs: Runs
    reason: str
    caveats: tuple[str, ...] = ()
    """Features that fail where the rest works."""
    cause: str | None = None
    """One of builder/diagnose/causes.yaml, unless it runs natively or nothing is known."""


@dataclass(frozen=True)
class Software:
    """What decides the fit, whether a lock pins it or an image is found to have it."""

    needs: Mapping[str, Needs]
    cuda: str
    cudnn: str
    tensorrt: str | None
    driver: str
    """The lowest that runs it."""
    reports: Mapping[str, str]
    """Each library's own version."""
    frameworks: Mapping[str, str] = field(default_factory=dict)
    """Their versions, by the keys of `needs`. Without them, no fault of a release is known."""
    has_ptxas: bool = True


def generations() -> dict[Capability, dict[str, str]]:
    return {capability_of(name): facts for name, facts in _support("generations").items()}


def first_cuda_for(gpu: Capability) -> str | None:
    """The first whose compiler knows it."""
    branch = generations().get(gpu, {}).get("driver")
    return cuda_that_came_with(branch) if branch else None


def fit_of(stack: Software, gpu: Capability | None, driver: str | None) -> Fit:
    if gpu and (refusal := next(_unsupported(stack, gpu), None)):
        return refusal
    if driver and release(driver) < release(stack.driver)[: len(release(driver))]:
        return Fit("no", f"CUDA {stack.cuda} needs driver {stack.driver} or later", cause="driver-too-old")
    if not gpu:
        fault = verdict_on_every_gpu(stack.frameworks, stack.cuda, stack.cudnn)
        if fault and fault.runs:
            return Fit(fault.runs, fault.what, cause=fault.cause)
        return Fit("unknown", f"driver {driver} runs CUDA {stack.cuda}; the rest depends on the GPU")
    if driver and release(driver) < release(first := _generation(gpu).get("driver", "0")):
        return Fit("no", f"this GPU needs driver {first} or later", cause="driver-too-old")

    # Of equal verdicts the first speaks, and a later driver would not mend a reported fault.
    fits = [*_from_reports(stack, gpu), *(_from_gpu_code(stack, key, gpu, driver) for key in stack.needs)]
    return min(fits, key=lambda each: WORST_FIRST.index(each.runs))


def _from_reports(stack: Software, gpu: Capability) -> Iterator[Fit]:
    for fault in _faults_on(stack, gpu):
        if fault.runs:
            yield Fit(fault.runs, fault.what, _caveats(stack, gpu) if fault.runs == "unknown" else (), fault.cause)


def _caveats(stack: Software, gpu: Capability) -> tuple[str, ...]:
    return tuple(dict.fromkeys(failing_features(stack, gpu).values()))


def _faults_on(stack: Software, gpu: Capability) -> Iterator[KnownFault]:
    for fault in faults_of(stack.frameworks, stack.cuda, stack.cudnn):
        if fault.without_ptxas and stack.has_ptxas:
            continue
        if fault.gpus and _listed_as(gpu) not in map(capability_of, fault.gpus):
            continue
        # NVIDIA's builds, and people's own, can have the code that PyPI's wheel of the same release lacks.
        if fault.gpus and any(_has_machine_code(stack, key, gpu) for key in fault.versions if key in stack.needs):
            continue
        yield fault


def _has_machine_code(stack: Software, key: str, gpu: Capability) -> bool:
    machine_code, _ = _usable(stack.needs[key].compute_capabilities, gpu, FRAMEWORKS[key].ptx_comes_with_machine_code)
    return bool(machine_code)


def _from_gpu_code(stack: Software, key: str, gpu: Capability, driver: str | None) -> Fit:
    needs, caveats = stack.needs[key], _caveats(stack, gpu)
    if not needs.compute_capabilities:
        return Fit("unknown", "the wheel does not state its GPU code")
    machine_code, ptx = _usable(needs.compute_capabilities, gpu, FRAMEWORKS[key].ptx_comes_with_machine_code)
    if not machine_code and not ptx:
        reason = f"the wheel has no code for {written(gpu)}, only {' '.join(needs.compute_capabilities)}"
        is_old = gpu < min(map(capability_of, needs.compute_capabilities))
        return Fit("no", reason, cause="gpu-too-old" if is_old else "gpu-too-new")

    # Each with the CUDA that made its PTX.
    to_compile = {} if machine_code else {f"the wheel ({_latest(ptx)})": stack.cuda if needs.own_cuda else needs.cuda}
    for title, version in [("CUDA", stack.cuda), ("cuDNN", stack.cudnn)]:
        if release(version) < release(_generation(gpu).get(title.lower(), "0"))[: len(release(version))]:
            to_compile[f"{title} {version}"] = stack.cuda
    if not to_compile:
        return Fit("natively", f"the wheel has {_latest(machine_code)}", caveats)
    reason = f"there is only PTX for it in {' and '.join(to_compile)}"
    compiler = driver_that_compiles_ptx_of(max(to_compile.values(), key=release))
    if driver and compiler and release(driver) < release(compiler):
        return Fit("no", f"{reason}, which takes driver {compiler} or later to compile", cause="driver-too-old")
    if f"cuDNN {stack.cudnn}" in to_compile and not _cudnn_serves_later_gpus(stack):
        return Fit("unknown", f"{reason}, and NVIDIA does not promise that this cuDNN runs on a later GPU", caveats)
    return Fit("after compiling", f"{reason}; compiling it can take half an hour", caveats, "gpu-too-new")


def _cudnn_serves_later_gpus(stack: Software) -> bool:
    since = _support("forward_compatible")
    return release(stack.cudnn) >= release(since["cudnn"]) and release(stack.cuda) >= release(since["cuda"])


def _usable(codes: Iterable[str], gpu: Capability, ptx_comes_with_machine_code: bool) -> tuple[list[str], list[str]]:
    """Machine code, and PTX. sm_90a runs on 9.0 alone, sm_80 on every 8.x, and compute_80 on all from 8.0 on."""
    machine_code, ptx = [], []
    for code in codes:
        built_for = capability_of(code)
        if built_for > gpu or (code.endswith("a") and built_for != gpu):
            continue
        if code.startswith("compute"):
            ptx.append(code)
        if built_for[0] == gpu[0] and (code.startswith("sm") or ptx_comes_with_machine_code):
            machine_code.append(code.replace("compute", "sm"))
    return machine_code, ptx


def _unsupported(stack: Software, gpu: Capability) -> Iterator[Fit]:
    for title, version in [("CUDA", stack.cuda), ("cuDNN", stack.cudnn)]:
        if gpu < (oldest := _oldest(title, version)):
            yield Fit("no", f"{title} {version} needs compute capability {written(oldest)} or later", (), "gpu-too-old")
        for below, newest in _support("newest").get(title, {}).items():
            if release(version)[0] < release(below)[0] and gpu > capability_of(newest):
                yield Fit(
                    "no", f"{title} {version} supports no GPU past compute capability {newest}", (), "gpu-too-new"
                )


def failing_features(stack: Software, gpu: Capability) -> dict[str, str]:
    """Why each fails, by the name of its work in the suites."""
    found = {}
    if tensorrt := stack.tensorrt:
        too_old = release(tensorrt) < release(_generation(gpu).get("tensorrt", "0"))
        if too_old or gpu < _oldest("TensorRT", tensorrt):
            found["tensorrt"] = f"TensorRT {tensorrt} does not support it"
    for fault in _support("faults"):
        library, mended = fault["unless"]
        applies = (fault["cuda"], fault["gpu"]) == (stack.cuda, written(gpu))
        if applies and release(stack.reports.get(library, "0")) < release(mended):
            found[fault["work"]] = fault["what"]
    for known in _faults_on(stack, gpu):
        found |= dict.fromkeys(known.work, known.what)
    return found


def _generation(gpu: Capability) -> dict[str, str]:
    return generations().get(_listed_as(gpu), {})


def _listed_as(gpu: Capability) -> Capability:
    """A GPU that is not listed counts as the one before it."""
    return max((each for each in generations() if each <= gpu), default=gpu)


def _oldest(title: str, version: str) -> Capability:
    floors = _support("oldest")[title]
    reached = [capability_of(gpu) for since, gpu in floors.items() if (*release(version), 0) >= release(since)]
    return max(reached, default=(0, 0))


def _latest(codes: list[str]) -> str:
    return max(codes, key=lambda code: int(re.sub(r"\D", "", code)))


def _support(table: str) -> Any:
    return table_beside(__file__, "support")[table]
