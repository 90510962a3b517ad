"""ONNX Runtime's needs are what its provider libraries are linked against."""

import re

from builder.needs import nvidia_wheels
from builder.needs.distribution import Distribution
from builder.needs.frameworks.framework import Framework
from builder.needs.needs import Needs
from builder.support.tables import table_beside
from builder.support.versions import series

PROVIDER = "onnxruntime/capi/libonnxruntime_providers_{}.so"
CUDA_LIBRARY = r"lib(cu(?!da\.)|nvrtc|nvJitLink|nccl)"
TENSORRT_LIBRARY = r"libnv(infer|onnxparser)"


class OnnxRuntime(Framework):
    title = "ONNX Runtime"
    short_name = "ort"
    module = "onnxruntime"
    distributions = ("onnxruntime-gpu",)
    cpu_distributions = ("onnxruntime",)
    oldest, for_older_code = "1.9", "1.14"
    loaders = (PROVIDER.format("cuda"),)
    probe = "run_onnxruntime"
    work = ("matmul", "convolution", "fft", "solver", "tensorrt")
    preloads_after = "onnxruntime.preload_dlls()"
    rehearsal_shows = "loads its CUDA provider and begins to set up a stand-in GPU"
    may_use_tensorrt = True
    takes_later_cuda = True

    def needs(self, distribution: Distribution) -> Needs | None:
        provider = distribution.binary(PROVIDER.format("cuda"))
        # Up to 1.15 the providers name nothing, and this module loads their libraries for them.
        preloaded = re.findall(r'CDLL\("([\w.]+)"', distribution.text("onnxruntime/capi/_ld_preload.py"))
        linked = [name for name in provider["needed"] + preloaded if re.match(CUDA_LIBRARY, name)]
        if not (runtime := _soname_version(linked, "libcudart")):
            return None

        known = table_beside(__file__).get(series(distribution.version), {})
        build_info = distribution.text("onnxruntime/capi/build_and_package_info.py")
        stated = [*re.findall(r"cuda_version = '(\d+\.\d+)", build_info), known.get("cuda", "")]
        cuda = next((each for each in stated if each.startswith(runtime[:2])), series(f"{runtime}.0"))
        cudnn = _soname_version(linked, "libcudnn") or nvidia_wheels.lowest(distribution.requirements, "cudnn") or "9"
        # Newer providers open cuDNN, cuFFT and NVRTC only when an operator needs them.
        opened = nvidia_wheels.sonames(nvidia_wheels.components(distribution.requirements), cuda, cudnn)

        for_tensorrt = distribution.binary(PROVIDER.format("tensorrt"))["needed"] + preloaded
        tensorrt = sorted({name for name in for_tensorrt if re.match(TENSORRT_LIBRARY, name)})
        major, published = _soname_version(tensorrt, "libnvinfer"), known.get("tensorrt", "")
        return Needs(
            cuda=cuda,
            cudnn=cudnn,
            libraries=tuple(dict.fromkeys([*linked, *opened])),
            tensorrt=published if published.partition(".")[0] == major else major,
            tensorrt_libraries=tuple(tensorrt),
            compute_capabilities=tuple(provider["gpu_code"]),
        )


def _soname_version(names: list[str], stem: str) -> str | None:
    return next((name.partition(".so.")[2] for name in names if name.startswith(f"{stem}.so.")), None)
