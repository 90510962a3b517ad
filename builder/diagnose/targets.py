"""An architecture that a build asks of nvcc in vain. It comes from the build's list, and need not be any GPU's here."""

from collections.abc import Iterator

from builder.diagnose.causes import Finding
from builder.diagnose.rules import Seen
from builder.gpus.cards import capability_of, written
from builder.gpus.compilers import cuda_that_dropped, first_cuda_with

THE_LIST = "the build's list (TORCH_CUDA_ARCH_LIST, CMAKE_CUDA_ARCHITECTURES or its -gencode flags)"


def target_findings(seen: Seen) -> Iterator[Finding]:
    """Yield a finding for the first target that the compiler refuses."""
    for refusal in seen.get("refused-target", [])[:1]:
        number = refusal.values["target"].replace(".", "")
        suffix = refusal.values["suffix"]
        capability = written(capability_of(f"sm_{number}"))
        asked = f"The build asks for the architecture sm_{number}{suffix} ({capability})"
        evidence = tuple(refusal.lines)
        if dropped := cuda_that_dropped(number):
            said = (
                f"{asked}, which CUDA {dropped} has dropped. That is a target of the build, and need not be your GPU."
            )
            fix = (
                f"Take {capability} out of {THE_LIST}. Only if you have such a GPU, build with a CUDA before {dropped}."
            )
            yield Finding("gpu-too-old", said=said, remedy=fix, evidence=evidence)
            continue
        first = first_cuda_with(number, suffix)
        said = f"{asked}, which is newer than its compiler. That is a target of the build, and need not be your GPU."
        if first:
            said += f" CUDA knows it from {first} on."
        toolkit = f"CUDA {first} or later" if first else "a later CUDA"
        fix = (
            f"Build in a clean folder with the nvcc and the PyTorch of {toolkit}, and check that no older nvcc comes "
            f"first on PATH or in CUDA_HOME. If you have no such GPU, take {capability} out of {THE_LIST}."
        )
        yield Finding("gpu-too-new", said=said, remedy=fix, evidence=evidence)
