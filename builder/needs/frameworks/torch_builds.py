"""Chooses among the builds of a release of PyTorch, each of which is for one CUDA."""

import re
from dataclasses import dataclass

from packaging.version import Version

from builder.needs.frameworks.framework import Build, OtherBuild, PypiBuild
from builder.support.tables import table_beside
from builder.support.versions import agree, series

INDEX = "https://download.pytorch.org/whl/"
# As in 2.4.1+cu118.
CUDA_TAG = re.compile(r"cu(?P<major>\d+)(?P<minor>\d)")


@dataclass(frozen=True)
class KnownBuilds:
    """A row of torch.yaml, which explains the fields."""

    pypi: str
    others: list[str] | None = None
    """None where they are not known."""
    preferred: str | None = None


def known_builds(version: str) -> KnownBuilds | None:
    """Return the CUDAs that a release is built for, or None if it is past the table."""
    row = table_beside(__file__, "torch").get(series(version))
    return KnownBuilds(**row) if row else None


def choose_torch_build(version: str, cuda: str | None) -> Build | None:
    """Choose the build that the version names, or else the nearest to `cuda`, or else the usual one."""
    public, _, local = version.partition("+")
    tag = CUDA_TAG.match(local)
    if tag:
        tagged_cuda = f"{tag['major']}.{tag['minor']}"
        return OtherBuild(version, "the project names that build", index=INDEX + tag[0], cuda=tagged_cuda)

    known = known_builds(public)
    if not known:
        if not cuda:
            return None
        return _pypi_for_want_of_a_list(public, cuda, "this release is past builder's table of builds")
    if not cuda:
        usual, why = _usual_cuda(known)
        return _build_for(public, usual, known, why)
    if known.others is None and not agree(cuda, known.pypi):
        return _pypi_for_want_of_a_list(public, cuda, "builder does not know this release's other builds")

    nearest = _nearest_cuda(known, cuda)
    if not nearest:
        usual, why = _usual_cuda(known)
        why += f". The project names CUDA {cuda}, but builder knows no build for CUDA {Version(cuda).major}"
        return _build_for(public, usual, known, why)
    why = f"the project names CUDA {cuda}"
    if nearest != cuda:
        why += f", and the nearest build is for {nearest}"
    return _build_for(public, nearest, known, why)


def _usual_cuda(known: KnownBuilds) -> tuple[str, str]:
    """Return the CUDA for a project that names none, and the reason for it."""
    if known.preferred:
        return known.preferred, f"PyPI's is for CUDA {known.pypi}, which no Ampere or later GPU runs"
    return known.pypi, "it is PyPI's build"


def _nearest_cuda(known: KnownBuilds, cuda: str) -> str | None:
    """Return the nearest CUDA of the same major that has a build. Of two as near, PyPI's wins."""
    wanted = Version(cuda)
    others = known.others or []
    same_major = [each for each in [known.pypi, *others] if Version(each).major == wanted.major]
    if not same_major:
        return None
    if len(wanted.release) == 1:
        # A major alone is as near to one as to another.
        return same_major[0]
    return min(same_major, key=lambda each: abs(Version(each).minor - wanted.minor))


def _build_for(version: str, cuda: str, known: KnownBuilds, why: str) -> Build:
    if cuda == known.pypi:
        return PypiBuild(version, why)
    tag = "cu" + cuda.replace(".", "")
    return OtherBuild(f"{version}+{tag}", why, index=INDEX + tag, cuda=cuda)


def _pypi_for_want_of_a_list(version: str, cuda: str, gap: str) -> PypiBuild:
    remedy = f"If PyTorch's index has a build for it, pin that, as torch=={version}+cuNNN"
    return PypiBuild(version, f"it is PyPI's build. The project names CUDA {cuda}, but {gap}. {remedy}")
