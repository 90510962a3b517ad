"""From a GPU's name, as people and nvidia-smi write it, to its compute capability."""

import re

from builder.gpus.drivers import is_cuda_series
from builder.support.errors import BadInput
from builder.support.tables import table_beside

Capability = tuple[int, int]

LONGEST_NAME = 100
# As in 8.9.
NUMBER = re.compile(r"(?P<major>[1-9]\d?)\.(?P<minor>\d)", re.ASCII)
# As in sm_89, sm_90a and compute_120.
COMPILER_TARGET = re.compile(r"(?:sm|compute)[_ -]?(?P<major>[1-9]\d?)(?P<minor>\d)[af]?", re.ASCII)
# Their model numbers, such as M4, can look like NVIDIA's.
OTHER_MAKERS = re.compile(r"\b(apple|amd|radeon|intel|mali)\b")
HOW_TO_ASK = "`nvidia-smi --query-gpu=compute_cap --format=csv` prints it."


def capability_of(name: str) -> Capability:
    """Return the capability of a model, a number or a compiler's target.

    Any number will do, since NVML and wheels name GPUs that are newer than the tables.
    """
    text = name.strip().lower()[:LONGEST_NAME]
    number = NUMBER.fullmatch(text) or COMPILER_TARGET.fullmatch(text)
    if number:
        return int(number["major"]), int(number["minor"])
    capability = _capability_of_model(text)
    if not capability:
        raise BadInput(
            f"builder does not know the NVIDIA GPU {name[:60]!r}",
            f"Give its compute capability, such as 8.9. {HOW_TO_ASK}",
        )
    return capability


def gpu_named_by_user(name: str) -> Capability:
    """Return the capability that `--gpu` names. Refuse a CUDA version, which nvidia-smi shows more prominently."""
    capability = capability_of(name)
    text = name.strip()
    if NUMBER.fullmatch(text) and not is_known(capability) and is_cuda_series(text):
        raise BadInput(
            f"{text} is a version of CUDA, not a GPU",
            f"Give the GPU's name, such as A100, or its compute capability, such as 8.9. {HOW_TO_ASK}",
        )
    return capability


def is_known(capability: Capability) -> bool:
    """Tell whether a GPU is known to have this capability."""
    table = table_beside(__file__)
    return written(capability) in [*table["models"], *table["without_models"]]


def written(capability: Capability) -> str:
    """Return the capability as NVIDIA writes it, such as 8.9."""
    major, minor = capability
    return f"{major}.{minor}"


def _capability_of_model(text: str) -> Capability | None:
    words = " ".join(re.findall(r"[a-z]+|[0-9]+", text))
    if OTHER_MAKERS.search(words):
        return None
    # People also say just "4090".
    for spelling in (words, f"rtx {words}", f"gtx {words}"):
        for number, pattern in table_beside(__file__)["models"].items():
            if re.search(rf"\b(?:{pattern})\b", spelling):
                return capability_of(number)
    return None
