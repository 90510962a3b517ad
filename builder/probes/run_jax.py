"""Asks JAX what it would use."""

import contextlib
import importlib
import os
import pkgutil
from typing import Any, Dict, List

from . import driver
from .process import libraries_in_use, nvidia_libraries_in_use
from .versions import unpack_cuda, unpack_version

KERNEL_MODULES = ("_linalg", "_prng", "_rnn", "_solver", "_sparse")


def preloaded() -> List[str]:
    # It loads them before it compares their versions, which is another check's business.
    with contextlib.suppress(Exception):
        _start_plugin()
    return nvidia_libraries_in_use()


def libraries() -> List[str]:
    load_backend()
    return libraries_in_use()


def load_backend() -> Dict[str, Any]:
    versions = _start_plugin()
    plugin_package = versions.__name__.partition(".")[0]
    for name in KERNEL_MODULES:
        importlib.import_module("{}.{}".format(plugin_package, name))
    cuda = versions.cuda_runtime_build_version()
    cudnn = versions.cudnn_build_version()
    return {
        "found": "kernels built with CUDA " + unpack_cuda(cuda),
        "cudnn": unpack_version(cudnn)[0],
        "in_use": nvidia_libraries_in_use(),
    }


def rehearse() -> List[str]:
    return ["cuda:{}".format(number) for number in range(_start_plugin().cuda_device_count())]


def _start_plugin() -> Any:
    """Do what JAX does before it opens a context on the GPU, and return the plugin's module of versions.

    JAX itself would only log a failure, and use the CPU.
    """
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
