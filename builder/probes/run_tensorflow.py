"""Runs TensorFlow. Each function gets a process of its own, since TensorFlow aborts on some faults."""

import contextlib
import importlib
import os
from typing import Any, Dict, List, Optional

from . import driver, workload


def compute(device: str) -> Dict[str, Any]:
    matrix, images, filters = workload.prepare(device)
    os.environ["TF_FORCE_GPU_ALLOW_GROWTH"] = "true"
    import tensorflow as tf

    tf.compat.v1.enable_eager_execution()
    tf.config.set_soft_device_placement(False)
    # On the CPU it convolves only with the channels last.
    with tf.device("/{}:0".format(device)):
        product = tf.matmul(matrix, matrix)
        weights = tf.constant(filters.transpose(2, 3, 1, 0))
        with tf.GradientTape() as tape:
            tape.watch(weights)
            convolution = tf.nn.conv2d(images.transpose(0, 2, 3, 1), weights, [1, 1, 1, 1], "VALID")
        gradient = tape.gradient(convolution, weights)

    tensors = {
        "matrix product": (product, (0, 1)),
        "convolution": (convolution, (0, 3, 1, 2)),
        "its gradient": (gradient, (3, 2, 0, 1)),
    }
    results = {
        name: (tensor.device.split(":")[-2], tensor.numpy().transpose(axes)) for name, (tensor, axes) in tensors.items()
    }
    return {"version": tf.__version__, "work": workload.judge(results)}


def rehearse() -> List[str]:
    driver.install()
    os.environ.pop("CUDA_VISIBLE_DEVICES", None)
    os.environ["TF_CPP_MIN_LOG_LEVEL"] = "0"
    # Newer releases name a library that they cannot load only in their verbose log.
    os.environ["TF_CPP_VMODULE"] = "dso_loader=1"
    import tensorflow as tf

    return [device.name for device in tf.config.experimental.list_physical_devices("GPU")]


def linked_tensorrt() -> Optional[str]:
    return _tensorrt("linked")


def loaded_tensorrt() -> Optional[str]:
    return _tensorrt("loaded")


def _tensorrt(which: str) -> Optional[str]:
    """None for a build without TensorRT."""
    importlib.import_module("tensorflow")
    for name in ("_pywrap_py_utils", "wrap_py_utils"):
        with contextlib.suppress(ModuleNotFoundError):
            utilities = importlib.import_module("tensorflow.compiler.tf2tensorrt." + name)
            version = getattr(utilities, "get_{}_tensorrt_version".format(which))()
            return ".".join(map(str, version)) if any(version) else None
    return None
