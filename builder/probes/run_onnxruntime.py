"""Asks ONNX Runtime what it would use. It lists a provider as available even when it cannot load."""

import contextlib
import ctypes
import io
import os
import re
import sys
from typing import Any, Dict, List

from . import driver
from .binary import driver_functions
from .onnx_model import one_operator
from .process import libraries_in_use, nvidia_libraries_in_use
from .versions import unpack_version


def import_with_libraries() -> Any:
    """Import it and, from 1.21 on, have it load NVIDIA's wheels, which are not on the loader's path."""
    import onnxruntime

    if hasattr(onnxruntime, "preload_dlls"):
        with contextlib.redirect_stdout(io.StringIO()):
            onnxruntime.preload_dlls()
    return onnxruntime


def preloaded() -> List[str]:
    import_with_libraries()
    return nvidia_libraries_in_use()


def libraries() -> List[str]:
    rehearse()
    return libraries_in_use()


def rehearse() -> List[str]:
    for name in ("CUDA_VISIBLE_DEVICES", "ORT_CUDA_UNAVAILABLE"):
        os.environ.pop(name, None)
    driver.answer_for_the_runtime()
    return ["CUDAExecutionProvider"] if _starts("CUDA") else []


def tensorrt(load: bool) -> Dict[str, str]:
    """Return the version that it loads. It does not tell the linked one, so it is asked only where one loads."""
    if not _starts("Tensorrt"):
        raise SystemExit(1)
    path = next(path for path in nvidia_libraries_in_use() if "/libnvinfer.so" in path)
    return {"loaded": ".".join(map(str, unpack_version(ctypes.CDLL(path).getInferLibVersion())))}


def _starts(provider: str) -> bool:
    """Return whether a provider loads with all its symbols. It then runs until its first call that needs a GPU."""
    onnxruntime = import_with_libraries()
    # Some releases crash while loading it if there is no driver (microsoft/onnxruntime#24652).
    driver.install(driver_functions(os.path.join(onnxruntime.__path__[0], "capi", "libonnxruntime_providers_cuda.so")))
    model = one_operator("MatMul", [(2, 2), (2, 2)])
    name = provider + "ExecutionProvider"
    printed = io.StringIO()
    try:
        # Some releases print the error and fall back to the CPU.
        with contextlib.redirect_stdout(printed):
            if name in onnxruntime.InferenceSession(model, providers=[name]).get_providers():
                return True
    except Exception as error:
        printed.write(str(error))
    sys.stderr.write(printed.getvalue())
    return bool(re.search(r"(CUDA|CUBLAS|CUDNN) failure \d+", printed.getvalue()))
