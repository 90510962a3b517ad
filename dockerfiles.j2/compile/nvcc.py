"""Runs nvcc for the GPUs in $BUILDER_TARGETS, also where a package names its own or asks the machine."""

import os
import re
import sys
from typing import List, NamedTuple, Optional, Tuple

REAL = "/usr/local/cuda/bin/nvcc.real"
GENCODE, ARCH, CODE = ("-gencode", "--generate-code"), ("-arch", "--gpu-architecture"), ("-code", "--gpu-code")
TARGET = r"(sm|compute|lto)_(\d+)([af]?)"
# These take one architecture, or compile nothing.
LEFT_ALONE = r"--?(ptx|cubin|optix-ir|E|preprocess|M|MM|V|version|h|help|list-gpu-\w+|(arch|code)-ls)"


class Request(NamedTuple):
    """One architecture that the command line asks for."""

    number: int
    is_special: bool
    """Code such as sm_90a is for one GPU's own instructions."""
    has_machine_code: bool
    value: str
    """For -gencode."""


def adapted(words: List[str], targets: List[int]) -> List[str]:
    """Return the arguments with machine code for each target that the file can be compiled for, and for no other GPU.

    A package's lowest architecture is taken to be a requirement of its code.
    """
    if not targets or any(re.fullmatch(LEFT_ALONE, word) for word in words):
        return words
    rest, asked = _split(words)
    if asked is None:
        return words
    general = [each for each in asked if not each.is_special]
    if asked and not general:
        return words
    lowest = min((each.number for each in general), default=0)
    wanted = [target for target in targets if target >= lowest]
    if not wanted:
        return words

    kept = [each for each in asked if each.number in wanted]
    values = [each.value for each in kept]
    for target in wanted:
        if not any(each.number == target and each.has_machine_code for each in kept):
            values.append(f"arch=compute_{target},code=sm_{target}")
    # PTX serves the GPUs that come later.
    if not any(re.search(r"code=.*compute_", each.value) for each in kept):
        values.append(f"arch=compute_{wanted[-1]},code=compute_{wanted[-1]}")
    return [*(f"-gencode={value}" for value in values), *rest]


def _split(words: List[str]) -> Tuple[List[str], Optional[List[Request]]]:
    """Return the other arguments, and the architectures. Those are None if they cannot be understood."""
    rest, values, architecture, code = [], [], None, None
    remaining = iter(words)
    for word in remaining:
        option, equals, value = word.partition("=")
        if option in (*GENCODE, *ARCH, *CODE):
            value = value if equals else next(remaining, "")
            if option in GENCODE:
                values.append(value)
            elif option in ARCH:
                architecture = value
            else:
                code = value
            continue
        rest.append(word)
        if re.fullmatch(r"-X\w+|--\w+-options", word):
            rest.append(next(remaining, ""))

    # Any other value is `native` or `all`, or is empty for want of a GPU.
    named = re.fullmatch(TARGET, architecture or "")
    if named:
        gpu = named.group(2) + named.group(3)
        implied = f"compute_{gpu}" if named.group(1) == "compute" else f"sm_{gpu},compute_{gpu}"
        values.append(f"arch=compute_{gpu},code=[{code or implied}]")
    requests = [_request(value) for value in values]
    return rest, [each for each in requests if each] if all(requests) else None


def _request(value: str) -> Optional[Request]:
    codes = re.findall(TARGET, value.partition("code=")[2])
    if not codes or any(kind == "lto" for kind, _, _ in codes):
        return None
    machine_code = [int(number) for kind, number, _ in codes if kind == "sm"]
    number = min(machine_code or [int(number) for _, number, _ in codes])
    return Request(number, any(suffix for _, _, suffix in codes), bool(machine_code), value)


if __name__ == "__main__":
    numbers = [int(target.replace(".", "")) for target in os.environ.get("BUILDER_TARGETS", "").split()]
    os.execv(REAL, [REAL, *adapted(sys.argv[1:], numbers)])
