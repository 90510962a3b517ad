"""Loads one of NVIDIA's libraries and asks for its version. None of these calls needs a GPU."""

import contextlib
import ctypes
import glob
import os
import re
from typing import Any, Dict, List, Optional, Sequence

from . import driver
from .elf import DT_SONAME, Damaged, dynamic_strings, is_whole
from .loader import Library
from .nvidia_libraries import stem_of
from .process import libraries_in_use, nvidia_libraries_in_use
from .versions import unpack_cuda, unpack_version

WITH_GET_PROPERTY = ("cublas", "cublasLt", "cufft", "curand", "cusolver", "cusparse", "cudnn")
CUDNN_PART_WITH_VERSION_CHECK = r"cudnn_(graph|(ops|cnn|adv)(_infer|_train)?)"
KERNEL = b'extern "C" __global__ void twice(float *x) { x[threadIdx.x] *= 2; }'


def load(name: str, caller: str, preloaded: Sequence[str] = ()) -> Dict[str, Any]:
    """Open a library as `caller` would, and describe it or the error."""
    _preload(preloaded)
    before = libraries_in_use()
    try:
        library = _open(name, caller)
        if not is_whole(library.path):
            raise OSError("{}: file too short".format(library.path))
        answer = {"path": library.path, "soname": dynamic_strings(library.path).get(DT_SONAME)}
        stem = stem_of(name)
        version = _version(library, stem)
        answer["version"] = ".".join(map(str, version)) if version else None
        if stem == "cudnn":
            answer["built_for"] = unpack_cuda(library.function("cudnnGetCudartVersion")())
    except (OSError, Damaged) as error:
        return {"error": str(error)}
    return dict(answer, brings=[path for path in libraries_in_use() if path not in before])


def preloaded(names: Sequence[str]) -> List[Dict[str, Any]]:
    """Describe those of the libraries that the loader has brought into this process as it began."""
    found = []
    for name in names:
        with contextlib.suppress(OSError, Damaged):
            path = Library(name, "/bin/sh").path
            soname = dynamic_strings(path).get(DT_SONAME)
            found.append({"path": path, "real_path": os.path.realpath(path), "soname": soname})
    return found


def _preload(paths: Sequence[str]) -> None:
    """Open what the framework opens by its full path. One may need another, so those that fail are tried again."""
    failed = []
    for path in paths:
        try:
            ctypes.CDLL(path)
        except OSError:
            failed.append(path)
    if len(failed) < len(paths):
        _preload(failed)


def _open(name: str, caller: str) -> Library:
    if name.startswith("libcudnn"):
        with contextlib.suppress(OSError):
            major = name.split(".")[-1]
            front = Library("libcudnn.so." + major, caller).path
            parts = glob.glob(os.path.join(glob.escape(os.path.dirname(front)), "libcudnn_*.so.?"))
            driver.install_if_linked(parts)
            if name == "libcudnn.so.8":
                # If 8.5 opens this itself, it takes cuBLAS's search for a driver for a failure, and aborts.
                Library("libcudnn_ops_infer.so.8", front)
    return Library(name, caller)


def _version(library: Library, stem: str) -> Optional[List[int]]:
    """Return the library's version if it tells one. Raise OSError if it lacks the function that it should have."""
    if stem in WITH_GET_PROPERTY:
        return [_written_by(library, stem + "GetProperty", part)[0] for part in range(3)]
    if stem == "nvrtc":
        return _written_by(library, "nvrtcVersion", count=2)
    if stem == "cupti":
        library.function("cuptiGetVersion")
        # From CUDA 13 on, asking crashes where there is no driver.
        return _written_by(library, "cuptiGetVersion") if re.search(r"\.so\.1[01]\b", library.path) else None
    if stem == "nvinfer":
        return unpack_version(library.function("getInferLibVersion")())
    if stem == "nccl":
        return unpack_version(_written_by(library, "ncclGetVersion")[0])
    if stem == "cudart":
        return _runtime_version(library)
    if stem == "nvinfer_plugin":
        library.function("initLibNvInferPlugins")
    if re.fullmatch(CUDNN_PART_WITH_VERSION_CHECK, stem):
        # Such as cudnnOpsInferVersionCheck, for cudnn_ops_infer.
        check = "cudnn" + stem[len("cudnn_") :].title().replace("_", "") + "VersionCheck"
        if library.function(check)():
            raise OSError("{} fails: cuDNN's parts are of different versions".format(check))
    return None


def _runtime_version(library: Library) -> Optional[List[int]]:
    number = ctypes.c_int()
    if library.function("cudaRuntimeGetVersion")(ctypes.byref(number)) == 0:
        return [number.value // 1000, number.value % 1000 // 10]
    # It answers only where there is a driver. Its file name tells, except in a wheel.
    named = re.search(r"\.so\.(\d+)\.(\d+)\.\d+$", os.path.realpath(library.path))
    return [int(named.group(1)), int(named.group(2))] if named else None


def _written_by(library: Library, symbol: str, *arguments: int, count: int = 1) -> List[int]:
    """Call a function with the arguments and then `count` pointers, and return the numbers that it writes there."""
    numbers = [ctypes.c_int() for _ in range(count)]
    status = library.function(symbol)(*arguments, *map(ctypes.byref, numbers))
    if status:
        raise OSError("{} fails with status {}".format(symbol, status))
    return [number.value for number in numbers]


def compile_kernel(name: str, caller: str, preloaded: Sequence[str] = ()) -> Dict[str, Any]:
    """Have NVRTC compile a kernel, since it loads its builtins only then."""
    _preload(preloaded)
    nvrtc = Library(name, caller)
    program, text = ctypes.c_void_p(), ctypes.create_string_buffer(1 << 20)
    nvrtc.function("nvrtcCreateProgram")(ctypes.byref(program), KERNEL, b"twice.cu", 0, None, None)
    if nvrtc.function("nvrtcCompileProgram")(program, 0, None):
        nvrtc.function("nvrtcGetProgramLog")(program, text)
        return {"error": " ".join(text.value.decode(errors="replace").split()) or "it gives no reason"}
    nvrtc.function("nvrtcGetPTX")(program, text)
    return {"ptx": text.value.decode(), "brings": nvidia_libraries_in_use()}
