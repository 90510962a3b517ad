"""Runs TensorFlow. Each function gets a process of its own, since TensorFlow aborts on some faults."""

import importlib
import os
from typing import Any, Dict, List

from . import driver


def compute(device: str) -> Dict[str, Any]:
    """Does the same work on the device and in NumPy. Tells where it ran and how far they differ."""
    os.environ["NVIDIA_TF32_OVERRIDE"] = "0"
    os.environ["TF_FORCE_GPU_ALLOW_GROWTH"] = "true"
    if device == "CPU":
        os.environ["CUDA_VISIBLE_DEVICES"] = "-1"
    import numpy as np
    import tensorflow as tf

    tf.compat.v1.enable_eager_execution()
    tf.config.set_soft_device_placement(False)
    random = np.random.RandomState(0)
    matrix, images, filters = (
        random.rand(*shape).astype("float32") for shape in [(64, 64), (2, 8, 8, 4), (3, 3, 4, 8)]
    )
    with tf.device("/{}:0".format(device)):
        product = tf.matmul(matrix, matrix)
        weights = tf.constant(filters)
        with tf.GradientTape() as tape:
            tape.watch(weights)
            convolution = tf.nn.conv2d(images, weights, [1, 1, 1, 1], "VALID")
        gradient = tape.gradient(convolution, weights)

    patches = np.array([[images[:, row : row + 6, column : column + 6] for column in range(3)] for row in range(3)])
    pairs = {
        "matrix product": (product, matrix.dot(matrix)),
        "convolution": (convolution, np.einsum("rcnhwi,rcio->nhwo", patches, filters)),
        "its gradient": (gradient, patches.sum(axis=(2, 3, 4))[..., None]),
    }
    work = {
        name: {
            "device": tensor.device.split(":")[-2],
            "error": float(np.abs(tensor.numpy() / expected - 1).max()),
        }
        for name, (tensor, expected) in pairs.items()
    }
    return {"version": tf.__version__, "work": work}


def rehearse() -> List[str]:
    driver.install()
    os.environ.pop("CUDA_VISIBLE_DEVICES", None)
    os.environ["TF_CPP_MIN_LOG_LEVEL"] = "0"
    # Newer releases name a library that they cannot load only in their verbose log.
    os.environ["TF_CPP_VMODULE"] = "dso_loader=1"
    import tensorflow as tf

    return [device.name for device in tf.config.experimental.list_physical_devices("GPU")]


def tensorrt(which: str) -> str:
    """`which` is linked or loaded."""
    try:
        utilities = importlib.import_module("tensorflow.compiler.tf2tensorrt._pywrap_py_utils")
    except ImportError:
        utilities = importlib.import_module("tensorflow.compiler.tf2tensorrt.wrap_py_utils")
    return ".".join(map(str, getattr(utilities, "get_{}_tensorrt_version".format(which))()))
