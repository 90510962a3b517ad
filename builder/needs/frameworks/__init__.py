"""All that differs between frameworks. Adding one means a module here and a probe."""

from builder.needs.frameworks.framework import Framework
from builder.needs.frameworks.jax import Jax
from builder.needs.frameworks.onnxruntime import OnnxRuntime
from builder.needs.frameworks.tensorflow import TensorFlow
from builder.needs.frameworks.torch import Torch

FRAMEWORKS: dict[str, Framework] = {
    "tensorflow": TensorFlow(),
    "torch": Torch(),
    "jax": Jax(),
    "onnxruntime": OnnxRuntime(),
}
