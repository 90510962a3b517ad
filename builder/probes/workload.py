"""The work that every framework is given, and NumPy's answers. Images and filters have their channels first."""

import os
from typing import Any, Dict, Tuple


def prepare(device: str) -> Tuple[Any, Any, Any]:
    """Call it before importing the framework. Returns a matrix, images and filters."""
    os.environ["NVIDIA_TF32_OVERRIDE"] = "0"
    if device == "CPU":
        os.environ["CUDA_VISIBLE_DEVICES"] = "-1"
    return _inputs()


def judge(results: Dict[str, Tuple[str, Any]]) -> Dict[str, Any]:
    """From where each piece of work ran and what it gave, to where it ran and how far it is off."""
    import numpy as np

    matrix, images, filters = _inputs()
    patches = np.array([[images[..., row : row + 6, column : column + 6] for column in range(3)] for row in range(3)])
    expected = {
        "matrix product": matrix.dot(matrix),
        "convolution": np.einsum("rcnihw,oirc->nohw", patches, filters),
        "its gradient": np.einsum("rcnihw->irc", patches)[None],
    }
    return {
        name: {"device": device, "error": float(np.abs(np.asarray(value) / expected[name] - 1).max())}
        for name, (device, value) in results.items()
    }


def _inputs() -> Tuple[Any, Any, Any]:
    import numpy as np

    random = np.random.RandomState(0)
    matrix, images, filters = (
        random.rand(*shape).astype("float32") for shape in [(64, 64), (2, 4, 8, 8), (8, 4, 3, 3)]
    )
    return matrix, images, filters
