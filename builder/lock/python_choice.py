"""Chooses the Python that a spec's frameworks all have wheels for, and orders those for a spec with none."""

from collections.abc import Sequence

from packaging.version import Version

from builder.catalog.spec import Spec
from builder.lock.conflict import SpecConflict
from builder.lock.gpu_release import GpuRelease
from builder.lock.release import nearest_version, pythons_of
from builder.project.pythons import PYTHONS
from builder.support.versions import minor_of, release

# The oldest that uv installs into.
OLDEST_PYTHON = (3, 7)
# With no framework to decide. It is fixed, so that a spec gets the same Python whenever it is locked.
USUAL_MINOR = 12
LATEST_MINOR_TO_TRY = 14
# Python 3.N came out late in this year plus N, and most packages had wheels for it in the next.
YEAR_OF_MINOR_ZERO = 2011


def choose_python(spec: Spec, releases: Sequence[GpuRelease]) -> str:
    common = list(PYTHONS)
    for each in releases:
        common = [python for python in common if python in each.pythons]
    if len(releases) > 1 and not common:
        raise SpecConflict(("frameworks",), f"{spec.title} have no Python in common", "Choose releases of one time.")
    python = spec.python or _default_python(common)
    for each in releases:
        _refuse_other_python(python, each)
    return python


def pythons_to_try(spec: Spec) -> list[str]:
    """Return the Pythons for a spec with no framework: the usual one at its date, then earlier, then later ones."""
    if spec.python:
        if spec.python not in PYTHONS:
            summary = f"builder makes no images with Python {spec.python}"
            reason = f"It knows {PYTHONS[0]} to {PYTHONS[-1]}."
            raise SpecConflict(("python",), summary, reason, _nearest_python(spec.python, PYTHONS))
        return [spec.python]
    usual = USUAL_MINOR
    if spec.as_of:
        usual = min(usual, spec.as_of.year - YEAR_OF_MINOR_ZERO - 1)
    earlier = [python for python in reversed(PYTHONS) if minor_of(python) <= usual]
    later = [python for python in PYTHONS if usual < minor_of(python) <= LATEST_MINOR_TO_TRY]
    return earlier + later


def _default_python(common: Sequence[str]) -> str:
    if len(common) > 1:
        # Other packages lag behind the newest Python that a release supports.
        return common[-2]
    if common:
        return common[0]
    # No Python will do, and the refusal of this one says why.
    return PYTHONS[0]


def _refuse_other_python(python: str, chosen: GpuRelease) -> None:
    supported = [each for each in chosen.pythons if release(each) >= OLDEST_PYTHON]
    if not supported:
        summary = f"{chosen.title} has no wheel for Python 3.7 or later"
        raise SpecConflict(("frameworks",), summary, "Choose a later release.")
    if python in supported:
        return

    nearest = _nearest_python(python, supported)
    if python in chosen.pythons:
        raise SpecConflict(("python",), f"builder makes no images with Python {python}", "Its oldest is 3.7.", nearest)
    reason = f"It has wheels for {', '.join(supported)}."
    if other := _nearest_release_for(python, chosen):
        reason += f" The nearest release for Python {python} is {other}."
    raise SpecConflict(("python",), f"{chosen.title} has no wheel for Python {python}", reason, nearest)


def _nearest_python(python: str, supported: Sequence[str]) -> str:
    # Tools that rewrite YAML turn an unquoted 3.10 into 3.1.
    if python == "3.1" and "3.10" in supported:
        return "3.10"
    return min(supported, key=lambda other: abs(minor_of(other) - minor_of(python)))


def _nearest_release_for(python: str, chosen: GpuRelease) -> Version | None:
    if release(python) < OLDEST_PYTHON:
        return None
    versions = []
    for version, wheels in chosen.all_releases.items():
        if not version.is_prerelease and python in pythons_of(wheel.filename for wheel in wheels):
            versions.append(version)
    return nearest_version(chosen.version, versions)
