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
    _import_kernels()
    cuda = versions.cuda_runtime_build_version()
    cudnn = versions.cudnn_build_version()
    return {
        "found": "kernels built with CUDA " + unpack_cuda(cuda),
        "cudnn": unpack_version(cudnn)[0],
        "in_use": nvidia_libraries_in_use(),
    }


def load_beside_others() -> None:
    # JAX started its plugin when it first computed. It cannot do so twice, and remembers if it found no driver.
    _import_kernels()


def rehearse() -> List[str]:
    return ["cuda:{}".format(number) for number in range(_start_plugin().cuda_device_count())]


def _start_plugin() -> Any:
    """Do what JAX does before it opens a context on the GPU, and return the plugin's module of versions.

    JAX itself would only log a failure, and use the CPU.
    """
    driver.install()
    for name in ("CUDA_VISIBLE_DEVICES", "JAX_PLATFORMS", "JAX_SKIP_CUDA_CONSTRAINTS_CHECK"):
        os.environ.pop(name, None)
    from jax._src import xla_bridge

    plugin = importlib.import_module("jax_plugins.xla_" + _cuda_name())
    plugin.initialize()
    # Newer plugins have compared the libraries' versions by now. For older ones, JAX does.
    if not hasattr(plugin, "_check_cuda_versions"):
        xla_bridge._check_cuda_versions()
    return importlib.import_module("jax_{}_plugin._versions".format(_cuda_name()))


def _import_kernels() -> None:
    for module in KERNEL_MODULES:
        importlib.import_module("jax_{}_plugin.{}".format(_cuda_name(), module))


def _cuda_name() -> str:
    """Return the CUDA that the installed plugin is named for, such as cuda12."""
    import jax_plugins

    name = min(module.name for module in pkgutil.iter_modules(jax_plugins.__path__) if "cuda" in module.name)
    return name[len("xla_") :]
