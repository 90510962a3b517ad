"""From conda's packages to those of an image, which has pip's packages on conda-forge's Python."""

import re

from packaging.specifiers import SpecifierSet

from builder.project.conda.spec import EXPLICIT, EXTRAS, CondaPackage, parse_package, pip_specifier, without_comment
from builder.project.dependencies import Dependencies
from builder.project.notes import NEARLY_ALL
from builder.support.tables import table_beside

# A build whose name has none of these is that of a C library or a program.
BUILD_FOR_PYTHON = r"py|cp3|\*|gpu|cuda"
# An export lists what pip installed with this build.
BUILD_OF_PIP = "pypi_0"
# Not an upper bound, which names a CUDA that the project rules out, and not a floor as loose as >=10.
CUDA_IN_RANGE = r"(^|,)(==|~=|>=(?=\d+\.\d))?(?P<cuda>\d+\.\d+|\d+(?=\.\*|$))"

SUPPLIED = "Left out conda packages that only conda needs, or that the image and its wheels have their own of: {}."
LACKING = (
    "The image LACKS these conda packages. "
    "If the project uses one, add it under `apt`, `pip` or `run` in image.yaml: {}."
)
RENAMED = "Took these under PyPI's names: {}."
NEEDS_NVCC = "The project asks for nvcc or CUDA's headers with: {}."


def add_conda(line: str, where: str, found: Dependencies) -> None:
    """Add what stands for this conda package in an image: a Python, a CUDA, or a package of apt or PyPI."""
    line = without_comment(line)
    if not line or line == EXPLICIT:
        return
    package = parse_package(line, where)
    known, name = table_beside(__file__), package.name
    if extras := re.search(EXTRAS, line):
        found.notes.append(f"Left out the extras {extras[0]} of conda's {name}, as conda does.")
    _take_cuda(package, found)

    if name == "python":
        _add_python(package, found)
    elif _is_among("other_platforms", name):
        found.note_among("Left out what is for other platforms: {}.", name, NEARLY_ALL)
    elif package.build == BUILD_OF_PIP and name != "pip":
        _add_from_pypi(package, name, where, found)
    elif _is_among("nvcc", name):
        found.needs_nvcc.append(name)
        found.note_among(NEEDS_NVCC, name, NEARLY_ALL)
    elif name in known["system"]:
        found.system += [each for each in known["system"][name].split() if each not in found.system]
        found.note_among("Took these conda packages from apt, unpinned: {}.", name, NEARLY_ALL)
    elif _is_among("supplied", name):
        found.note_among(SUPPLIED, name, NEARLY_ALL)
    elif _is_on_pypi(package):
        _add_from_pypi(package, _name_on_pypi(package), where, found)
    else:
        found.note_among(LACKING, name, NEARLY_ALL)
    _match_cupy(found)


def add_channel(channel: str, found: Dependencies) -> None:
    """Take the CUDA from a channel such as nvidia/label/cuda-11.8.0, unless a package names one."""
    label = re.search(r"label/cuda-(\d+\.\d+)", channel)
    if label and "." not in (found.cuda or ""):
        found.cuda = label[1]
        _match_cupy(found)


def _is_among(key: str, name: str) -> bool:
    return any(re.fullmatch(pattern, name) for pattern in table_beside(__file__)[key])


def _take_cuda(package: CondaPackage, found: Dependencies) -> None:
    """Take the CUDA that the package names. A pin of CUDA itself wins over a hint, and a minor over a major alone."""
    in_range = re.search(CUDA_IN_RANGE, package.version or "")
    in_build = re.search(r"cuda(1\d|9)\.?(\d)", package.build or "")
    has_minor = "." in (found.cuda or "")
    if in_range and package.name in table_beside(__file__)["cuda"]:
        if "." in in_range["cuda"] or not has_minor:
            found.cuda = in_range["cuda"]
    elif in_range and _is_among("nvcc", package.name) and not has_minor:
        found.cuda = in_range["cuda"]
    elif in_build and package.name in ("pytorch", "pytorch-gpu") and not has_minor:
        found.cuda = f"{in_build[1]}.{in_build[2]}"
    add_channel(package.channel or "", found)


def _add_python(package: CondaPackage, found: Dependencies) -> None:
    versions = pip_specifier(package.version)
    if versions is None:
        found.notes.append(f"Unpinned Python: pip has no way to say {package.line}.")
    found.python &= versions or SpecifierSet()


def _is_on_pypi(package: CondaPackage) -> bool:
    if package.name in table_beside(__file__)["renamed"] or _is_among("on_pypi", package.name):
        return True
    if _is_among("lacking", package.name):
        return False
    return package.build is None or bool(re.search(BUILD_FOR_PYTHON, package.build))


def _name_on_pypi(package: CondaPackage) -> str:
    known = table_beside(__file__)
    if package.name in known["cupy"]["names"]:
        return str(known["cupy"]["otherwise"])
    if package.name in ("onnxruntime", "faiss") and "cuda" in (package.build or ""):
        return f"{package.name}-gpu"
    return str(known["renamed"].get(package.name, package.name))


def _add_from_pypi(package: CondaPackage, name: str, where: str, found: Dependencies) -> None:
    versions = pip_specifier(package.version)
    if versions is None:
        found.notes.append(f"Unpinned {package.name}: pip has no way to say {package.line}.")
    found.add(f"{name}{versions or ''}", where)
    found.from_conda.add(found.requirements[-1].name)
    if package.name in table_beside(__file__)["cupy"]["names"]:
        found.note_among(RENAMED, f"{package.name} as its wheel for the CUDA", NEARLY_ALL)
    elif name != package.name:
        found.note_among(RENAMED, f"{package.name} as {name}", NEARLY_ALL)
    elif package.channel and not any(_is_among("usual_channels", word) for word in package.channel.split("/")):
        sentence = "Took these from PyPI and not from their channels, so check that they are the same: {}."
        found.note_among(sentence, f"{package.channel}::{name}", NEARLY_ALL)


def _match_cupy(found: Dependencies) -> None:
    """Give conda's CuPy the name of its wheel for the project's CUDA, which a later line may be the first to tell."""
    wheels = table_beside(__file__)["cupy"]["for_cuda"]
    wheel = found.cuda and wheels.get(found.cuda, wheels.get(found.cuda.partition(".")[0]))
    others = found.from_conda & set(wheels.values()) - {wheel}
    if wheel and others:
        found.from_conda = found.from_conda - others | {wheel}
        for requirement in found.requirements:
            if requirement.name in others:
                requirement.name = wheel
