"""Asks PyTorch what it would use."""

import ctypes
import importlib
import os
from typing import Any, Dict, List

from . import driver
from .process import libraries_in_use, nvidia_libraries_in_use
from .versions import unpack_version

# PyTorch opens these at the first solver call and the first compiled kernel.
OPENED_LATE = ("libtorch_cuda_linalg.so", "libcaffe2_nvrtc.so")


def preloaded() -> List[str]:
    importlib.import_module("torch")
    return nvidia_libraries_in_use()


def libraries() -> List[str]:
    load_backend()
    return libraries_in_use()


def load_backend() -> Dict[str, Any]:
    import torch

    folder = os.path.join(os.path.dirname(torch.__file__), "lib")
    paths = [os.path.join(folder, name) for name in OPENED_LATE]
    late = [path for path in paths if os.path.exists(path)]
    driver.install_if_linked(late)
    for path in late:
        ctypes.CDLL(path)
    # This also runs PyTorch's own comparison of the loaded cuDNN with the one compiled against.
    major, minor, _ = unpack_version(torch.backends.cudnn.version())
    found = "CUDA {} and cuDNN {}.{}{}".format(torch.version.cuda, major, minor, _torchvision())
    return {"found": found, "cudnn": major, "in_use": nvidia_libraries_in_use()}


def load_beside_others() -> None:
    load_backend()


def _torchvision() -> str:
    """Run an operator of torchvision, if that is installed, and return a clause that says so.

    Its operators load only into the PyTorch that they were built for.
    """
    import torch

    try:
        import torchvision
    except ModuleNotFoundError as error:
        if error.name != "torchvision":
            raise
        return ""
    kept = torchvision.ops.nms(torch.tensor([[0.0, 0, 2, 2], [0, 0, 2, 2]]), torch.tensor([0.1, 0.9]), 0.5)
    if kept.tolist() != [1]:
        raise RuntimeError("torchvision's nms keeps the wrong box")
    return ", and torchvision {} runs an operator".format(torchvision.__version__)
