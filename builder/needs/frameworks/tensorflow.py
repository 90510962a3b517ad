"""TensorFlow states its needs in cuda_config.h, a header that its wheels carry."""

import re
from collections.abc import Mapping

from builder.needs import nvidia_wheels
from builder.needs.distribution import Distribution
from builder.needs.frameworks.framework import Framework, Tool
from builder.needs.needs import Needs
from builder.support.tables import table_beside
from builder.support.versions import release, series

MATHS_LIBRARIES = ("cublas", "cublasLt", "cufft", "curand", "cusolver", "cusparse")


class TensorFlow(Framework):
    title = "TensorFlow"
    short_name = "tf"
    module = "tensorflow"
    distributions = ("tensorflow-gpu", "tensorflow")
    cpu_distributions = ("tensorflow-cpu", "tf-nightly-cpu", "intel-tensorflow")
    other_distributions = ("tf-nightly", "tf-nightly-gpu", "nvidia-tensorflow")
    implied_by = ("keras", "tf-keras", "tensorflow-addons", "tensorflow-probability", "tf-slim", "tf-agents")
    oldest, for_older_code = "1.14", "1.15"
    loaders = ("tensorflow*/libtensorflow_framework.so*",)
    probe = "run_tensorflow"
    work = (*Framework.work, "jit-convolution", "tensorrt")
    preloads = False
    may_use_tensorrt = True
    tells_linked_tensorrt = True
    ptx_comes_with_machine_code = True

    def gpu_distribution(self, version: str, cuda: str | None = None) -> str:
        return "tensorflow-gpu" if release(version) < (2, 1) else "tensorflow"

    def tools(self, version: str) -> Mapping[Tool, tuple[str, ...]]:
        # From 2.14 on, it also looks in the wheel that its and-cuda extra installs.
        if release(version) < (2, 14):
            return {"ptxas": (), "libdevice": ()}
        return {"ptxas": ("nvidia/cuda_nvcc/bin/ptxas",), "libdevice": ("nvidia/cuda_nvcc/nvvm/libdevice/*.10.bc",)}

    def always_compiles(self, version: str) -> bool:
        # Keras's optimizers do, from 2.11 on.
        return release(version) >= (2, 11)

    def is_other_gpu_build(self, distribution: Distribution) -> bool:
        build_info = distribution.text("tensorflow*/python/platform/build_info.py")
        return bool(re.search(r"is_cuda_build\W+True", build_info))

    def needs(self, distribution: Distribution) -> Needs | None:
        header = distribution.text("tensorflow*/include/*/cuda_config.h")
        defined = dict(re.findall(r'#define TF_(\w+)_VERSION "([\d.]+)"', header))
        if "CUDA" not in defined or "CUDNN" not in defined:
            return None
        cuda, known = defined["CUDA"], table_beside(__file__).get(series(distribution.version), {})
        cudnn = known.get("cudnn") or nvidia_wheels.lowest(distribution.requirements, "cudnn") or defined["CUDNN"]
        tensorrt = known.get("tensorrt")
        # 2.15 to 2.17 ask for TensorRT by its file name, not its soname.
        suffix = known.get("tensorrt_suffix") or (tensorrt or "").partition(".")[0]
        asked = [each for each in distribution.requirements if nvidia_wheels.component(each) == "nccl"]
        late = ["nvjitlink"] if asked and release(cuda) >= (12,) else []
        # Earlier wheels have NCCL linked in, though their and-cuda extra lists it. These open it, and ask for
        # a later one than NVIDIA's base images have.
        nccl = asked if release(distribution.version) >= (2, 21) else []
        late += ["nccl"] if nccl else []
        return Needs(
            cuda=series(cuda),
            cudnn=series(cudnn),
            libraries=_libraries(defined, distribution.version),
            late_libraries=(f"libcupti.so.{defined.get('CUPTI', cuda)}", *nvidia_wheels.sonames(late, cuda, cudnn)),
            tensorrt=tensorrt,
            tensorrt_libraries=(f"libnvinfer.so.{suffix}", f"libnvinfer_plugin.so.{suffix}") if tensorrt else (),
            compute_capabilities=_gpu_code(distribution.text("tensorflow*/python/platform/build_info.py"), header),
            companions=tuple(nccl),
        )


def _libraries(defined: dict[str, str], version: str) -> tuple[str, ...]:
    cuda = defined["CUDA"]
    unused = {"cublasLt": release(cuda) < (11,), "curand": release(version) >= (2, 14)}
    # Up to 2.2, the maths libraries share one version, TF_CUDA_LIB_VERSION.
    maths = [
        f"lib{name}.so.{defined.get(name.removesuffix('Lt').upper(), defined.get('CUDA_LIB', cuda))}"
        for name in MATHS_LIBRARIES
        if not unused.get(name)
    ]
    return (f"libcudart.so.{defined.get('CUDART', cuda)}", *maths, f"libcudnn.so.{defined['CUDNN']}")


def _gpu_code(build_info: str, header: str) -> tuple[str, ...]:
    if stated := re.findall(r"'((?:sm|compute)_\d+)'", build_info):
        return tuple(stated)
    # The header has only the numbers. TensorFlow's builds carry PTX for the last.
    line = "".join(re.findall(r"#define TF_CUDA_(?:COMPUTE_)?CAPABILITIES (.*)", header))
    numbers = re.findall(r"\d+", line.replace(".", ""))
    return (*(f"sm_{number}" for number in numbers[:-1]), *(f"compute_{number}" for number in numbers[-1:]))
