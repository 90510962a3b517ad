"""Whether frameworks can share one set of NVIDIA's libraries, and what that set then needs."""

from collections.abc import Mapping
from itertools import permutations

from builder.needs.compatibility import cudnn_serves
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.needs import Needs
from builder.needs.nvidia_wheels import component, components_of, wheel_of


def disagreement(needs: Mapping[str, Needs]) -> str | None:
    """The library on which two of them disagree, and how."""
    for (one, first), (other, second) in permutations(needs.items(), 2):
        titles = FRAMEWORKS[one].title, FRAMEWORKS[other].title
        ours, theirs = (_by_stem(each) for each in (first, second))
        differing = [stem for stem in ours if ours[stem] != theirs.get(stem, ours[stem])]
        if stem := "libcudart" if "libcudart" in differing else next(iter(differing), None):
            return f"{stem}: {titles[0]} loads {ours[stem]}, and {titles[1]} loads {theirs[stem]}"
        # A framework that brings an exact cuDNN has it loaded for both.
        is_fixed = first.own_cuda and not FRAMEWORKS[one].takes_later_cuda and "libcudnn" in ours.keys() & theirs.keys()
        if is_fixed and "." in first.cudnn and not cudnn_serves(first.cudnn, second.cudnn):
            return f"libcudnn: {titles[0]} brings cuDNN {first.cudnn}, and {titles[1]} needs {second.cudnn} or later"
    return None


def _by_stem(needs: Needs) -> dict[str, str]:
    """A library that a wheel has renamed with a hash is its own affair."""
    return {name.partition(".")[0]: name for name in needs.libraries if "-" not in name}


def supplier(needs: Mapping[str, Needs]) -> str | None:
    """The framework whose required wheels are the image's libraries. None where a stack supplies them."""
    own = [key for key, each in needs.items() if each.own_cuda]
    return next((key for key in own if len(own) == len(needs) or FRAMEWORKS[key].requires_wheels(needs[key])), None)


def companions(needs: Mapping[str, Needs], versions: Mapping[str, str]) -> list[str]:
    """What the image installs besides the frameworks."""
    if not (key := supplier(needs)):
        return [each for one in needs.values() for each in one.companions]
    own, found = needs[key], list(needs[key].companions)
    supplied = components_of([*own.libraries, *own.late_libraries])
    for other, theirs in ((name, each) for name, each in needs.items() if name != key):
        found += [each for each in theirs.companions if component(each) not in supplied]
        if not theirs.own_cuda:
            lacking = components_of([*theirs.libraries, *theirs.late_libraries, "libnvrtc.so"])
            lacking += ["nvcc"] * ("ptxas" in FRAMEWORKS[other].tools(versions[other]))
            found += [wheel_of(name, own.cuda, theirs.cudnn) for name in lacking if name not in supplied]
    return found
