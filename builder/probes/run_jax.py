"""Runs JAX."""

import importlib
import os
import pkgutil
from typing import Any, Dict, List

from . import driver, workload
from .installed import nvidia_libraries_in_use
from .libraries import unpack_version

KERNEL_MODULES = ("_linalg", "_prng", "_rnn", "_solver", "_sparse")


def compute(device: str) -> Dict[str, Any]:
    arrays = workload.prepare(device)
    os.environ["JAX_PLATFORMS"] = "cuda" if device == "GPU" else "cpu"
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    import jax

    matrix, images, filters = map(jax.device_put, arrays)

    def convolve(weights: Any) -> Any:
        return jax.lax.conv(images, weights, (1, 1), "VALID", precision="highest")

    values = {
        "matrix product": jax.numpy.matmul(matrix, matrix, precision="highest"),
        "convolution": convolve(filters),
        "its gradient": jax.grad(lambda weights: convolve(weights).sum())(filters),
    }
    results = {name: (next(iter(value.devices())).platform.upper(), value) for name, value in values.items()}
    return {"version": jax.__version__, "work": workload.judge(results)}


def load_backend() -> Dict[str, Any]:
    versions = _start_plugin()
    for name in KERNEL_MODULES:
        importlib.import_module("{}.{}".format(versions.__name__.partition(".")[0], name))
    cuda, cudnn = versions.cuda_runtime_build_version(), versions.cudnn_build_version()
    return {
        "found": "kernels built with CUDA {}.{}".format(cuda // 1000, cuda % 1000 // 10),
        "cudnn": unpack_version(cudnn)[0],
        "in_use": nvidia_libraries_in_use(),
    }


def rehearse() -> List[str]:
    return ["cuda:{}".format(number) for number in range(_start_plugin().cuda_device_count())]


def _start_plugin() -> Any:
    """What JAX does before it opens a context on the GPU. JAX itself would only log a failure, and use the CPU."""
    driver.install()
    for name in ("CUDA_VISIBLE_DEVICES", "JAX_PLATFORMS", "JAX_SKIP_CUDA_CONSTRAINTS_CHECK"):
        os.environ.pop(name, None)
    import jax_plugins
    from jax._src import xla_bridge

    name = min(module.name for module in pkgutil.iter_modules(jax_plugins.__path__) if "cuda" in module.name)
    plugin = importlib.import_module("jax_plugins." + name)
    plugin.initialize()
    # Newer plugins have compared the libraries' versions by now. For older ones, JAX does.
    if not hasattr(plugin, "_check_cuda_versions"):
        xla_bridge._check_cuda_versions()
    return importlib.import_module("jax_{}_plugin._versions".format(name[len("xla_") :]))
