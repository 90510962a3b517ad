"""What NVML says of the driver and the GPUs. builder puts nvidia-ml-py beside the probes, and also calls this."""

import contextlib
import importlib
from typing import Any, Dict

from .versions import unpack_cuda


def survey() -> Dict[str, Any]:
    """Return the driver's version and its GPUs, or NVML's error."""
    is_copied_to_a_target = __package__ == "builder_probes"
    pynvml = importlib.import_module(".pynvml" if is_copied_to_a_target else "pynvml", __package__)

    found: Dict[str, Any] = {"driver": None, "cuda": None, "gpus": [], "lost": [], "error": None, "message": None}
    try:
        pynvml.nvmlInit()
        found["driver"] = pynvml.nvmlSystemGetDriverVersion()
        with contextlib.suppress(pynvml.NVMLError):
            found["cuda"] = unpack_cuda(pynvml.nvmlSystemGetCudaDriverVersion())
        for index in range(pynvml.nvmlDeviceGetCount()):
            # A card that has fallen off the bus, or is forbidden to this user, fails alone.
            try:
                found["gpus"].append(_describe(pynvml, index))
            except pynvml.NVMLError as error:
                found["lost"].append({"index": index, "message": str(error)})
    except pynvml.NVMLError as error:
        found.update(error=error.value, message=str(error))
    with contextlib.suppress(pynvml.NVMLError):
        pynvml.nvmlShutdown()
    return found


def _describe(pynvml: Any, index: int) -> Dict[str, Any]:
    device = pynvml.nvmlDeviceGetHandleByIndex(index)
    return {
        "index": index,
        "name": pynvml.nvmlDeviceGetName(device),
        "uuid": pynvml.nvmlDeviceGetUUID(device),
        "capability": "{}.{}".format(*pynvml.nvmlDeviceGetCudaComputeCapability(device)),
    }
