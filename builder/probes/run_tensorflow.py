"""Asks TensorFlow what it would use. Each function gets a process of its own, since it aborts on some faults."""

import contextlib
import importlib
import os
from typing import Dict, List, Optional

from . import driver
from .process import libraries_in_use


def libraries() -> List[str]:
    rehearse()
    return libraries_in_use()


def rehearse() -> List[str]:
    driver.install()
    os.environ.pop("CUDA_VISIBLE_DEVICES", None)
    os.environ["TF_CPP_MIN_LOG_LEVEL"] = "0"
    # Newer releases name a library that they cannot load only in their verbose log.
    os.environ["TF_CPP_VMODULE"] = "dso_loader=1"
    import tensorflow as tf

    return [device.name for device in tf.config.experimental.list_physical_devices("GPU")]


def tensorrt(load: bool) -> Dict[str, Optional[str]]:
    versions = {"linked": _tensorrt("linked")}
    if load:
        versions["loaded"] = _tensorrt("loaded")
    return versions


def _tensorrt(which: str) -> Optional[str]:
    """Return the "linked" or the "loaded" version, or None for a build without TensorRT."""
    importlib.import_module("tensorflow")
    for name in ("_pywrap_py_utils", "wrap_py_utils"):
        with contextlib.suppress(ModuleNotFoundError):
            utilities = importlib.import_module("tensorflow.compiler.tf2tensorrt." + name)
            version = getattr(utilities, "get_{}_tensorrt_version".format(which))()
            return ".".join(map(str, version)) if any(version) else None
    return None
