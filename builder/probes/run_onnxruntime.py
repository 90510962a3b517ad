"""Runs ONNX Runtime, which lists a provider as available even when it cannot load."""

import contextlib
import ctypes
import io
import os
import re
from typing import Any, Dict, Optional

from . import driver, workload
from .elf import needed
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


def load_backend() -> Dict[str, Any]:
    _start("CUDA")
    return {"found": "a provider that starts, as far as it can with no driver", "in_use": nvidia_libraries_in_use()}


def tensorrt(which: str) -> Optional[str]:
    """`which` is linked or loaded. The provider does not tell the first."""
    if which == "linked":
        return None
    _start("Tensorrt")
    path = next(path for path in nvidia_libraries_in_use() if "/libnvinfer.so" in path)
    return ".".join(map(str, unpack_version(ctypes.CDLL(path).getInferLibVersion())))


def _start(provider: str) -> None:
    """A provider that has loaded, with all its symbols, stops at its first call to the driver."""
    import onnxruntime

    path = os.path.join(onnxruntime.__path__[0], "capi", "libonnxruntime_providers_{}.so".format(provider.lower()))
    if "libcuda.so.1" in needed(path):
        driver.install(for_library=path)
    name, printed = provider + "ExecutionProvider", io.StringIO()
    try:
        # Some releases print the error and fall back to the CPU.
        with contextlib.redirect_stdout(printed):
            if name in onnxruntime.InferenceSession(one_operator("MatMul"), providers=[name]).get_providers():
                return
    except Exception as error:
        printed.write(str(error))
    if not re.search(r"CUDA failure \d+", printed.getvalue()):
        raise SystemExit(printed.getvalue() or 1)
