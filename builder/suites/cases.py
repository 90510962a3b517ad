"""Gives each check its cases, by the names of its parameters, and each case its part of the check's id.

A check of something that a framework never uses is left out. A skip means that proof is missing.
"""

from collections.abc import Callable, Sequence

import pytest

from builder.suites.execution import Execution
from builder.suites.inspection import Inspection
from builder.suites.package import PackageUnderTest

# A check that has one of these parameters runs once for each such part of each package.
PARTS = ("library", "cpu_work", "gpu_work")


def parametrize(metafunc: pytest.Metafunc, inspection: Inspection, when: Callable[..., object] | None) -> None:
    """Give one check its cases. With `when`, it runs only on the packages for which that holds."""
    parameters = metafunc.fixturenames
    if "subject" in parameters:
        subjects = [subject for subject in inspection.subjects if not when or when(subject)]
        metafunc.parametrize("subject", subjects, ids=[f"@{subject.package.name}" for subject in subjects])
    elif "compiled" in parameters:
        names = [name for name in inspection.pins.words("compiled") if not when or when(inspection, name)]
        metafunc.parametrize("compiled", names, ids=[f"@{name}" for name in names])
    elif "prebuilt" in parameters:
        subjects = [subject for subject in inspection.subjects if not when or when(inspection, subject)]
        metafunc.parametrize("prebuilt", subjects, ids=[f"@{subject.package.name}" for subject in subjects])
    elif "machine" in parameters:
        machines = inspection.options.machines
        metafunc.parametrize("machine", machines, ids=[machine.gpu or "driver" for machine in machines])
    elif "frameworkless" in parameters:
        is_frameworkless = not inspection.packages and inspection.has_gpu_build
        metafunc.parametrize("frameworkless", [pytest.param(True, id="")] if is_frameworkless else [])
    elif "start" in parameters:
        start = inspection.prober.site.start if not when or when(inspection) else None
        metafunc.parametrize("start", [pytest.param(start, id="")] if start else [])
    elif "labelled" in parameters:
        # A framework that came as a dependency has checks of its own, with the same ids.
        taken = {library.name for package in inspection.packages for library in package.libraries}
        libraries = [library for library in inspection.labelled.all if library.name not in taken]
        metafunc.parametrize("labelled", libraries, ids=[library.name for library in libraries])
    elif "cuda_image" in parameters:
        # One of builder's with no framework. `when` then gets the inspection.
        applies = inspection.pins.libraries and (not when or when(inspection))
        case = pytest.param(True, id="@cuda" if inspection.packages else "")
        metafunc.parametrize("cuda_image", [case] if applies else [])
    else:
        packages = [package for package in inspection.packages if not when or when(package)]
        _parametrize_by_framework(metafunc, inspection, packages)


def _parametrize_by_framework(
    metafunc: pytest.Metafunc, inspection: Inspection, packages: list[PackageUnderTest]
) -> None:
    parameters = metafunc.fixturenames
    for parameter in PARTS:
        if parameter in parameters:
            _parametrize_by_part(metafunc, inspection, packages, parameter)
            return
    if "installed" in parameters:
        ids = [_suffix(inspection, installed.key) for installed in inspection.installed]
        metafunc.parametrize("installed", inspection.installed, ids=ids)
    elif "order" in parameters:
        ids = [_keys_of(order) for order in inspection.import_orders]
        metafunc.parametrize("order", inspection.import_orders, ids=ids)
    elif "package" in parameters:
        ids = [_suffix(inspection, package.installed.key) for package in packages]
        metafunc.parametrize("package", packages, ids=ids)


def check_id(name: str, case: str) -> str:
    """Return an id such as `cudnn`, `cudnn@torch`, `cpu:fft` or `cpu:fft@torch`."""
    if not case:
        return name
    if case.startswith("@"):
        return f"{name}{case}"
    return f"{name}:{case}"


def _parametrize_by_part(
    metafunc: pytest.Metafunc, inspection: Inspection, packages: list[PackageUnderTest], parameter: str
) -> None:
    cases = []
    for package in packages:
        suffix = _suffix(inspection, package.installed.key)
        for part in _parts_of(inspection, package, parameter):
            cases.append(pytest.param(package, part, id=f"{part}{suffix}"))
    metafunc.parametrize(["package", parameter], cases)


def _parts_of(inspection: Inspection, package: PackageUnderTest, parameter: str) -> Sequence[object]:
    if parameter == "library":
        return package.libraries
    if parameter == "cpu_work":
        return package.work
    if isinstance(inspection.execution, Execution):
        return inspection.execution.work(package)
    return []


def _suffix(inspection: Inspection, key: str) -> str:
    """Return what ends the ids of a framework's checks. Those of the first framework have no suffix."""
    if key == inspection.installed[0].key:
        return ""
    return f"@{key}"


def _keys_of(packages: Sequence[PackageUnderTest]) -> str:
    return ",".join(package.installed.key for package in packages)
