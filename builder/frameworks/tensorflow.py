"""TensorFlow states its needs in cuda_config.h, a header that its wheels carry."""

import re
from pathlib import Path

import yaml

from builder.frameworks.framework import Distribution
from builder.frameworks.needs import Needs
from builder.versions import release, series

MATHS_LIBRARIES = ("cublas", "cublasLt", "cufft", "curand", "cusolver", "cusparse")


class TensorFlow:
    title = "TensorFlow"
    module = "tensorflow"
    distributions: tuple[str, ...] = ("tensorflow-gpu", "tensorflow", "tensorflow-cpu")
    loader = "tensorflow*/libtensorflow_framework.so*"
    probe = "run_tensorflow"

    def gpu_distribution(self, version: str) -> str:
        return "tensorflow-gpu" if release(version) < (2, 1) else "tensorflow"

    def needs(self, distribution: Distribution) -> Needs | None:
        header = distribution.text("tensorflow*/include/*/cuda_config.h")
        defined = dict(re.findall(r'#define TF_(\w+)_VERSION "([\d.]+)"', header))
        if "CUDA" not in defined:
            return None
        cuda = defined["CUDA"]
        known = _releases().get(series(distribution.version), {})
        build_info = distribution.text("tensorflow*/python/platform/build_info.py")
        tensorrt = known.get("tensorrt")
        # 2.15 to 2.17 ask for TensorRT by its file name, not its soname.
        suffix = known.get("tensorrt_suffix") or (tensorrt or "").partition(".")[0]
        return Needs(
            cuda=series(cuda),
            cudnn=known.get("cudnn", defined["CUDNN"]),
            libraries=_libraries(defined, distribution.version),
            late_libraries=(f"libcupti.so.{defined.get('CUPTI', cuda)}",),
            tensorrt=tensorrt,
            tensorrt_libraries=(f"libnvinfer.so.{suffix}", f"libnvinfer_plugin.so.{suffix}") if tensorrt else (),
            compute_capabilities=tuple(re.findall(r"'((?:sm|compute)_\d+)'", build_info)),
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


def _releases() -> dict[str, dict[str, str]]:
    return dict(yaml.load(Path(__file__).with_suffix(".yaml").read_text(), yaml.BaseLoader))
