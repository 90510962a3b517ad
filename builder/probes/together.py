"""Imports several frameworks into one process, in a given order."""

import importlib
import os
from typing import Any, Dict, List

from .loader import Library
from .process import nvidia_libraries_in_use


def run(frameworks: List[Dict[str, Any]], matmul: Dict[str, Any]) -> Dict[str, Any]:
    """Return each framework's matrix product, and NVIDIA's libraries in use once all have loaded theirs."""
    os.environ["CUDA_VISIBLE_DEVICES"] = "-1"
    workers = []
    for framework in frameworks:
        module = importlib.import_module(".work_" + framework["module"], __package__)
        workers.append(module.Work("CPU"))
    results = []
    for worker in workers:
        _, product = worker.matmul(**matmul)
        results.append(product)
    for framework in frameworks:
        for name in framework["libraries"]:
            Library(name, framework["loader"])
        if framework["has_backend"]:
            importlib.import_module(".run_" + framework["module"], __package__).load_beside_others()
    return {"results": results, "in_use": nvidia_libraries_in_use()}
