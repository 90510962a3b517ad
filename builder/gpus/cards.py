"""From a GPU's name, as people and nvidia-smi write it, to its compute capability."""

import re

from builder.support.errors import BadInput
from builder.support.tables import table_beside

Capability = tuple[int, int]
# Their model numbers, such as M4, can look like NVIDIA's.
OTHER_MAKERS = r"\b(apple|amd|radeon|intel|mali)\b"


def capability_of(name: str) -> Capability:
    text = name.strip().lower()[:100]
    if number := re.fullmatch(r"([1-9]\d?)\.(\d)|(?:sm|compute)[_ -]?([1-9]\d?)(\d)[af]?", text, re.ASCII):
        return int(number[1] or number[3]), int(number[2] or number[4])
    words = " ".join(re.findall(r"[a-z]+|[0-9]+", text))
    # People also say just "4090".
    for spelling in () if re.search(OTHER_MAKERS, words) else (words, f"rtx {words}", f"gtx {words}"):
        for capability, pattern in table_beside(__file__).items():
            if re.search(rf"\b(?:{pattern})\b", spelling):
                return capability_of(capability)
    raise BadInput(
        f"builder does not know the NVIDIA GPU {name[:60]!r}",
        "Give its compute capability, such as 8.9. `nvidia-smi --query-gpu=compute_cap --format=csv` prints it.",
    )


def written(capability: Capability) -> str:
    return "{}.{}".format(*capability)
