"""All that differs between frameworks. Adding one means a module here and a probe."""

from builder.frameworks.framework import Framework
from builder.frameworks.jax import Jax
from builder.frameworks.onnxruntime import OnnxRuntime
from builder.frameworks.tensorflow import TensorFlow
from builder.frameworks.torch import Torch

FRAMEWORKS: dict[str, Framework] = {
    "tensorflow": TensorFlow(),
    "torch": Torch(),
    "jax": Jax(),
    "onnxruntime": OnnxRuntime(),
}
