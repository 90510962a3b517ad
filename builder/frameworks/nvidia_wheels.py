"""What a requirement on one of NVIDIA's wheels says about libraries."""

import re
from collections.abc import Iterable, Sequence

from builder.errors import BadInput
from builder.tables import table_beside
from builder.versions import release, series


def component(requirement: str) -> str | None:
    """cudnn for nvidia-cudnn-cu12==9.1.0.70, nvrtc for nvidia-cuda-nvrtc, None for anyone else's wheel."""
    found = re.match(r"nvidia-(?:cuda-)?([a-z]+)(?:-cu\d+)?(?![\w-])", requirement.lower().replace("_", "-"))
    return found and {"runtime": "cudart"}.get(found[1], found[1])


def components(requirements: Iterable[str]) -> list[str]:
    found: list[str] = []
    for requirement in requirements:
        toolkit = re.match(r"cuda-toolkit\[(.*)\]", requirement)
        found += toolkit[1].split(",") if toolkit else filter(None, [component(requirement)])
    return found


def lowest(requirements: Iterable[str], wanted: str) -> str | None:
    """The lowest version of a component that the requirements allow."""
    for requirement in requirements:
        if component(requirement) == wanted and (bound := re.search(r"[=>~]=(\d+(?:\.\d+)*)", requirement)):
            return bound[1]
    return None


def sonames(wanted: Sequence[str], cuda: str, cudnn: str) -> tuple[str, ...]:
    if not wanted:
        return ()
    by_component = table_beside(__file__).get(str(release(cuda)[0]))
    if not by_component:
        raise BadInput(f"builder does not know the names of CUDA {cuda}'s libraries", "Upgrade builder.")
    names = " ".join(by_component.get(name, "") for name in dict.fromkeys(wanted))
    return tuple(names.format(cuda=series(cuda), cudnn=release(cudnn)[0]).split())
