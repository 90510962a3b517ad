"""What a requirement on one of NVIDIA's wheels says about libraries."""

import re
from collections.abc import Iterable, Sequence

from builder.support.errors import BadInput
from builder.support.tables import table_beside
from builder.support.versions import release, series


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


def components_of(libraries: Iterable[str]) -> list[str]:
    """The wheels that have these libraries, in any CUDA."""
    names = {
        soname.partition(".")[0]: name
        for by_component in table_beside(__file__).values()
        for name, text in by_component.items()
        for soname in text.split()
    }
    return list(dict.fromkeys(names[stem] for each in libraries if (stem := each.partition(".")[0]) in names))


def wheel_of(name: str, cuda: str, cudnn: str) -> str:
    """A requirement on a component's wheel for this CUDA."""
    major, is_toolkit = release(cuda)[0], name in ("cudart", "cupti", "nvrtc", "nvcc")
    project = f"nvidia-{'cuda-' * is_toolkit}{'runtime' if name == 'cudart' else name}"
    # From CUDA 13 on, only those that are released apart from the toolkit name it.
    project += f"-cu{major}" * (major < 13 or name in ("cudnn", "nccl"))
    return f"{project}~={series(f'{cudnn}.0')}" if name == "cudnn" else project + f"=={series(cuda)}.*" * is_toolkit


def library_folder(project: str, version: str) -> str:
    """A glob within site-packages. cuSPARSELt joined the others in 0.7."""
    is_apart = component(project) == "cusparselt" and release(version) < (0, 7)
    return "cusparselt/lib" if is_apart else "nvidia/*/lib"


def sonames_in(project: str, version: str) -> tuple[str, ...]:
    major = "".join(re.findall(r"-cu(\d+)$", project)) or max(table_beside(__file__))
    name = component(project)
    return sonames([name], series(version) if name == "cupti" else major, version) if name else ()


def sonames(wanted: Sequence[str], cuda: str, cudnn: str) -> tuple[str, ...]:
    if not wanted:
        return ()
    by_component = table_beside(__file__).get(str(release(cuda)[0]))
    if not by_component:
        raise BadInput(f"builder does not know the names of CUDA {cuda}'s libraries", "Upgrade builder.")
    names = " ".join(by_component.get(name, "") for name in dict.fromkeys(wanted))
    return tuple(names.format(cuda=series(cuda), cudnn=release(cudnn)[0]).split())
