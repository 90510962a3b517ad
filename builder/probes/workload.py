"""Gives a framework its work. Inputs and results are nested lists, since NumPy may not be installed."""

import importlib
import os
import sys
import traceback
from typing import Any, Dict, Iterator, List, Tuple

BEGINS = "builder-work-begins:"
# Where it ran, "CPU" or "GPU", and what it gave.
Result = Tuple[str, Any]


class NotOffered(Exception):
    """This release has no such feature."""


def perform(module: str, device: str, jobs: List[Tuple[str, Dict[str, Any]]]) -> Iterator[Dict[str, Any]]:
    """Answer once when the framework has started, then once for each job."""
    os.environ["NVIDIA_TF32_OVERRIDE"] = "0"
    if device == "CPU":
        os.environ["CUDA_VISIBLE_DEVICES"] = "-1"
    work = importlib.import_module("." + module, __package__).Work(device)
    yield {"version": work.version}
    for name, inputs in jobs:
        print("\n" + BEGINS, file=sys.stderr, flush=True)
        try:
            place, values = getattr(work, name.replace("-", "_"))(**inputs)
            yield {"device": place, "values": values}
        except NotOffered as reason:
            yield {"not_offered": str(reason)}
        except Exception:
            traceback.print_exc()
            yield {"failed": True}


def one_place(places: List[str]) -> str:
    """Return the one device that all ran on, or else a phrase that equals neither "CPU" nor "GPU"."""
    return " and ".join(sorted(set(places)))
