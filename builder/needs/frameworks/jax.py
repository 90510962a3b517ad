"""JAX's GPU build is a plugin, whose requirements name NVIDIA's wheels and their lowest versions."""

from collections.abc import Mapping

from packaging.version import Version

from builder.needs import nvidia_wheels
from builder.needs.distribution import Distribution
from builder.needs.frameworks.framework import Framework, Tool
from builder.needs.needs import Needs
from builder.support.tables import table_beside
from builder.support.versions import series

CUDA_MAJORS = (12, 13)
DEFAULT_CUDA_MAJOR = 12
# For a plugin that states no versions, and that jax.yaml lacks.
LOWEST_VERSIONS = {"cuda": "12.1", "cudnn": "8.9"}
# JAX starts without these.
LATE = ("nccl", "nvshmem", "nvrtc")
# Before 0.4.30, the plugin names none of them.
REQUIRED_BY_JAX_ITSELF = ("cublas", "cupti", "cudart", "cudnn", "cufft", "cusolver", "cusparse", "nccl", "nvjitlink")


class Jax(Framework):
    title = "JAX"
    short_name = "jax"
    module = "jax"
    distributions = tuple(f"jax-cuda{major}-plugin" for major in CUDA_MAJORS)
    cpu_distributions = ("jaxlib",)
    implied_by = ("flax", "dm-haiku", "optax", "equinox")
    brings = tuple(f"jax-cuda{major}-pjrt" for major in CUDA_MAJORS)
    parts = ("jax-cuda*-pjrt",)
    oldest = "0.4.22"
    for_older_code = "0.4"
    loaders = ("jax_cuda*_plugin/_versions*.so",)
    probe = "run_jax"
    rehearsal_shows = "accepts its libraries' versions, starts its plugin and counts the GPU of a simulated driver"
    takes_later_cuda = True

    def gpu_distribution(self, version: str, cuda: str | None = None) -> str:
        return f"jax-cuda{_plugin_major(cuda)}-plugin"

    def gpu_requirement(self, version: str, cuda: str | None = None) -> str:
        return f"jax[cuda{_plugin_major(cuda)}]=={version}"

    def tools(self, version: str) -> Mapping[Tool, tuple[str, ...]]:
        return {"ptxas": ("nvidia/*/bin/ptxas",), "libdevice": ("nvidia/*/nvvm/libdevice/libdevice.10.bc",)}

    def cpu_requirement(self, version: str) -> tuple[str, str | None]:
        return f"jax=={version}", None

    def always_compiles(self, version: str) -> bool:
        return True

    def is_other_gpu_build(self, distribution: Distribution) -> bool:
        # Before the plugin, jaxlib itself had builds for CUDA.
        return bool(distribution.find("jaxlib/cuda/*.so", "jaxlib/cusolver*.so", "jaxlib/_cusolver*.so"))

    def needs(self, distribution: Distribution) -> Needs | None:
        if distribution.name not in self.distributions:
            return None
        requirements = distribution.requirements
        unstated = table_beside(__file__).get(distribution.version)
        fallback = unstated or LOWEST_VERSIONS
        cuda = series(nvidia_wheels.lowest(requirements, "cudart") or fallback["cuda"])
        cudnn = series(nvidia_wheels.lowest(requirements, "cudnn") or fallback["cudnn"])
        required = nvidia_wheels.components(requirements) or REQUIRED_BY_JAX_ITSELF

        companions = []
        if "nvrtc" not in required:
            # cuDNN compiles some kernels with NVRTC, which JAX requires only from 0.6 on.
            companions.append(f"nvidia-cuda-nvrtc-cu{Version(cuda).major}")
        if unstated:
            # These set no upper bounds, though they load one cuDNN major and XLA aborts on this ptxas.
            companions += [f"nvidia-cudnn-cu12=={Version(cudnn).major}.*", "nvidia-cuda-nvcc-cu12!=12.3.103"]
        return Needs(
            cuda=cuda,
            cudnn=cudnn,
            libraries=nvidia_wheels.sonames([name for name in required if name not in LATE], cuda, cudnn),
            late_libraries=nvidia_wheels.sonames([name for name in required if name in LATE], cuda, cudnn),
            compute_capabilities=tuple(distribution.binary("jax_cuda*_plugin/_prng*.so")["gpu_code"]),
            own_cuda=True,
            companions=tuple(companions),
        )


def _plugin_major(cuda: str | None) -> int:
    """Return the major of this CUDA if there is a plugin for it, or else the default."""
    if cuda and Version(cuda).major in CUDA_MAJORS:
        return Version(cuda).major
    return DEFAULT_CUDA_MAJOR
