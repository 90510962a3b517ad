"""All that differs between frameworks. Adding one means a module here and a probe."""

from builder.frameworks.framework import Framework
from builder.frameworks.tensorflow import TensorFlow

FRAMEWORKS: dict[str, Framework] = {"tensorflow": TensorFlow()}
