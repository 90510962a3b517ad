"""JAX's GPU build is a plugin, whose requirements name NVIDIA's wheels and their lowest versions."""

from collections.abc import Mapping

from builder.needs import nvidia_wheels
from builder.needs.distribution import Distribution
from builder.needs.frameworks.framework import Framework, Tool
from builder.needs.needs import Needs
from builder.support.tables import table_beside
from builder.support.versions import release, series

DEFAULT_CUDA = "12"
# JAX starts without these.
LATE = ("nccl", "nvshmem", "nvrtc")
# Before 0.4.30, the plugin names none of them.
REQUIRED_BY_JAX_ITSELF = ("cublas", "cupti", "cudart", "cudnn", "cufft", "cusolver", "cusparse", "nccl", "nvjitlink")


class Jax(Framework):
    title = "JAX"
    short_name = "jax"
    module = "jax"
    distributions = ("jax-cuda12-plugin", "jax-cuda13-plugin")
    cpu_distributions = ("jaxlib",)
    implied_by = ("flax", "dm-haiku", "optax", "equinox")
    brings = ("jax-cuda12-pjrt", "jax-cuda13-pjrt")
    oldest, for_older_code = "0.4.22", "0.4"
    loaders = ("jax_cuda*_plugin/_versions*.so",)
    probe = "run_jax"
    rehearsal_shows = "accepts its libraries' versions, starts its plugin and counts the GPU of a stand-in driver"
    takes_later_cuda = True

    def gpu_distribution(self, version: str, cuda: str | None = None) -> str:
        wanted = f"jax-cuda{release(cuda or DEFAULT_CUDA)[0]}-plugin"
        return wanted if wanted in self.distributions else self.distributions[0]

    def gpu_requirement(self, version: str, cuda: str | None = None) -> str:
        return f"jax[{self.gpu_distribution(version, cuda).split('-')[1]}]=={version}"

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
        requirements, known = distribution.requirements, table_beside(__file__).get(distribution.version, {})
        required = nvidia_wheels.components(requirements) or REQUIRED_BY_JAX_ITSELF
        cuda = series(nvidia_wheels.lowest(requirements, "cudart") or known.get("cuda", "12.1"))
        cudnn = series(nvidia_wheels.lowest(requirements, "cudnn") or known.get("cudnn", "8.9"))
        # cuDNN compiles some kernels with NVRTC, which JAX requires only from 0.6 on.
        companions = [] if "nvrtc" in required else [f"nvidia-cuda-nvrtc-cu{release(cuda)[0]}"]
        if known:
            # These set no upper bounds, though they load one cuDNN major and XLA aborts on this ptxas.
            companions += [f"nvidia-cudnn-cu12=={release(cudnn)[0]}.*", "nvidia-cuda-nvcc-cu12!=12.3.103"]
        return Needs(
            cuda=cuda,
            cudnn=cudnn,
            libraries=nvidia_wheels.sonames([name for name in required if name not in LATE], cuda, cudnn),
            late_libraries=nvidia_wheels.sonames([name for name in required if name in LATE], cuda, cudnn),
            compute_capabilities=tuple(distribution.binary("jax_cuda*_plugin/_prng*.so")["gpu_code"]),
            own_cuda=True,
            companions=tuple(companions),
        )
