"""What an extension's build would find of CUDA's compiler. builder also calls this, on any system."""

import glob
import os
import re
import shutil
import subprocess
import sys
from typing import Any, Dict, Optional


def toolkit() -> Dict[str, Any]:
    """Look for nvcc in PyTorch's order: the variables, then PATH, then the usual folder."""
    variable = _variable_that_is_set()
    if variable:
        home: Optional[str] = os.environ[variable]
        nvcc = shutil.which(os.path.join(os.environ[variable], "bin", "nvcc"))
    else:
        home = None
        nvcc = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")
    return {
        "variable": variable,
        "home": home,
        "nvcc": nvcc,
        "version": _version(nvcc) if nvcc else None,
        "conda_cudatoolkit": _has_condas_cudatoolkit(),
    }


def _variable_that_is_set() -> Optional[str]:
    for name in ("CUDA_HOME", "CUDA_PATH"):
        if os.environ.get(name):
            return name
    return None


def _version(nvcc: str) -> Optional[str]:
    try:
        said = subprocess.check_output([nvcc, "--version"], stderr=subprocess.STDOUT, timeout=20)
    except (OSError, subprocess.SubprocessError):
        return None
    release = re.search(r"release (\d+\.\d+)", said.decode(errors="replace"))
    return release.group(1) if release else None


def _has_condas_cudatoolkit() -> bool:
    for prefix in (sys.prefix, os.environ.get("CONDA_PREFIX")):
        if prefix and glob.glob(os.path.join(glob.escape(prefix), "conda-meta", "cudatoolkit-[0-9]*")):
            return True
    return False
