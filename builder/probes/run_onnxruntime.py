"""Runs ONNX Runtime, which lists a provider as available even when it cannot load."""

import contextlib
import ctypes
import io
import os
import re
import sys
from typing import Any, Dict, List

from . import driver, workload
from .binary import driver_functions
from .installed import nvidia_libraries_in_use
from .libraries import unpack_version
from .onnx_model import one_operator


def compute(device: str) -> Dict[str, Any]:
    matrix, images, filters = workload.prepare(device)
    import onnxruntime

    provider = "CUDAExecutionProvider" if device == "GPU" else "CPUExecutionProvider"
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.disable_cpu_ep_fallback", str(int(device == "GPU")))
    results = {}
    for name, operator, first, second in [
        ("matrix product", "MatMul", matrix, matrix),
        ("convolution", "Conv", images, filters),
    ]:
        session = onnxruntime.InferenceSession(one_operator(operator), options, providers=[provider])
        session.disable_fallback()
        (value,) = session.run(None, {"first": first, "second": second})
        results[name] = ("GPU" if session.get_providers()[0].startswith("CUDA") else "CPU", value)
    return {"version": onnxruntime.__version__, "work": workload.judge(results)}


def rehearse() -> List[str]:
    os.environ.pop("CUDA_VISIBLE_DEVICES", None)
    driver.answer_for_the_runtime()
    return ["CUDAExecutionProvider"] if _starts("CUDA") else []


def loaded_tensorrt() -> str:
    if not _starts("Tensorrt"):
        raise SystemExit(1)
    path = next(path for path in nvidia_libraries_in_use() if "/libnvinfer.so" in path)
    return ".".join(map(str, unpack_version(ctypes.CDLL(path).getInferLibVersion())))


def _starts(provider: str) -> bool:
    """A provider that has loaded, with all its symbols, runs until its first call that needs a real GPU."""
    import onnxruntime

    # Some releases crash while loading it if there is no driver (microsoft/onnxruntime#24652).
    driver.install(driver_functions(os.path.join(onnxruntime.__path__[0], "capi", "libonnxruntime_providers_cuda.so")))
    name, printed = provider + "ExecutionProvider", io.StringIO()
    try:
        # Some releases print the error and fall back to the CPU.
        with contextlib.redirect_stdout(printed):
            if name in onnxruntime.InferenceSession(one_operator("Conv"), providers=[name]).get_providers():
                return True
    except Exception as error:
        printed.write(str(error))
    sys.stderr.write(printed.getvalue())
    return bool(re.search(r"(CUDA|CUBLAS|CUDNN) failure \d+", printed.getvalue()))
