"""The environment variables that can hide the GPU or the driver from a program."""

import re
from collections.abc import Collection, Iterator, Mapping

from builder.diagnose.causes import Finding, Severity
from builder.support.tables import table_beside

Variables = Mapping[str, str]
Findings = Iterator[tuple[str, Finding]]
"""Each with the name of its variable."""

CUDAS_DEVICES = "CUDA_VISIBLE_DEVICES"
TOOLKITS_DEVICES = "NVIDIA_VISIBLE_DEVICES"
CAPABILITIES = "NVIDIA_DRIVER_CAPABILITIES"
# The toolkit's hook refuses any other, unless `all` is among them.
KNOWN_CAPABILITIES = {"compute", "compat32", "graphics", "utility", "video", "display", "ngx"}
# CUDA reads the list up to the first entry that is no index and no id of a GPU.
NAMES_A_GPU = r"\s*(\+?\d|GPU-|MIG-)"
DO_NOT_SET = "Do not set it. If only a step of the build needs it, set it in that RUN."
QUOTED_WIDTH = 60


def names_no_gpu(visible_devices: str) -> bool:
    """Return whether this value of CUDA_VISIBLE_DEVICES hides every GPU of any machine."""
    return not re.match(NAMES_A_GPU, visible_devices)


def findings_for_the_program(variables: Variables, packages: Collection[str]) -> Findings:
    """Judge the variables of an image that CUDA and these packages read."""
    devices = variables.get(CUDAS_DEVICES)
    if devices is not None and names_no_gpu(devices):
        yield _finding(variables, CUDAS_DEVICES, "gpu-hidden", "error", "hides every GPU")
    elif devices and devices.split(",")[0].strip() != "0":
        effect = "leaves no GPU in a container that is given just one, since that is number 0"
        yield _finding(variables, CUDAS_DEVICES, "gpu-hidden", "warning", effect, "Choose GPUs with `--gpus` instead.")
    for name, switch in table_beside(__file__).items():
        if switch["package"] in packages and re.fullmatch(switch["hides_if"], variables.get(name, "")):
            yield _finding(variables, name, "gpu-hidden", "error", f"keeps {switch['package']} off the GPU")


def findings_for_the_toolkit(variables: Variables) -> Findings:
    """Judge the variables that the container toolkit reads, before any entrypoint can change them."""
    capabilities = {word.strip() for word in variables.get(CAPABILITIES, "").split(",")} - {""}
    if capabilities and "all" not in capabilities:
        fix = "Set it to `compute,utility`, or add these two."
        if unknown := sorted(capabilities - KNOWN_CAPABILITIES):
            effect = f"the container toolkit refuses, since it knows no {unknown[0][:QUOTED_WIDTH]!r}"
            yield _finding(variables, CAPABILITIES, "driver-missing", "error", effect, fix)
        elif "compute" not in capabilities:
            effect = "leaves the driver's libcuda out of the container, though nvidia-smi may work"
            yield _finding(variables, CAPABILITIES, "driver-missing", "error", effect, fix)
        elif "utility" not in capabilities:
            effect = "leaves out nvidia-smi and NVML, which NCCL needs"
            yield _finding(variables, CAPABILITIES, "driver-missing", "warning", effect, fix)
    if variables.get(TOOLKITS_DEVICES) in ("", "void", "none"):
        effect = "gives no GPU under `--runtime=nvidia`. `--gpus` and Kubernetes override it"
        yield _finding(variables, TOOLKITS_DEVICES, "gpu-hidden", "warning", effect, "Set it to `all`.")


def _finding(
    variables: Variables, name: str, cause: str, severity: Severity, effect: str, fix: str = DO_NOT_SET
) -> tuple[str, Finding]:
    said = f"{name} is {variables[name][:QUOTED_WIDTH]!r}, which {effect}."
    return name, Finding(cause, severity, said, fix)
