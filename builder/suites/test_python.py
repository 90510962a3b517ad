"""Whether the container's command gets the Python that has the GPU build."""

import glob
import posixpath
from contextlib import suppress

import pytest

from builder.engine.client import LocalImage
from builder.suites.inspection import Inspection
from builder.suites.installed import InstalledFramework, find_frameworks
from builder.suites.plugin import Note
from builder.suites.probing import ProbeDied
from builder.suites.pythons import Pythons
from builder.suites.targets.start import Start, script_in
from builder.suites.verdicts import Failure


@pytest.mark.check("python", "loads")
def test_checked_python_is_the_one_that_the_command_gets(inspection: Inspection, start: Start, note: Note) -> None:
    image, prober = inspection.target.image, inspection.prober
    assert image
    pythons = Pythons(inspection.target, prober.site, prober.limit)
    elsewhere = _frameworks_elsewhere(inspection, pythons)
    others = "".join(f" {python} has {_listed(frameworks)}." for python, frameworks in elsewhere.items())
    own = f"{prober.python} has {_listed(inspection.installed) or 'the GPU packages'}."
    of_command = pythons.of_command()
    if inspection.target.python or not of_command:
        note(f"{own}{others}")
        return

    _check_nothing_is_in_the_way(inspection, image, start)
    remedy = "Put the right one first on PATH or in the command, or name it with --python."
    if of_command != prober.python:
        message = f"the command gets {of_command}, which has no framework for the GPU. {own}{others} {remedy}"
        if not start.stop and script_in(image.command):
            raise Failure("wrong-python", message)
        raise inspection.options.warning("wrong-python", message)
    has_it_elsewhere = any(each.is_gpu_build for frameworks in elsewhere.values() for each in frameworks)
    if has_it_elsewhere and not inspection.has_gpu_build:
        raise Failure("wrong-python", f"the command gets the Python with no GPU build. {own}{others} {remedy}")
    note(f"the command gets {prober.python}." + (f" Not checked:{others}" if others else ""))


def _check_nothing_is_in_the_way(inspection: Inspection, image: LocalImage, start: Start) -> None:
    """Python looks beside its script first, and the probes lie elsewhere."""
    script = script_in(image.command)
    if not script:
        return
    folder = glob.escape(posixpath.dirname(posixpath.join(start.process.folder, script)))
    for installed in inspection.installed:
        module = installed.framework.module
        for path in inspection.prober.files(f"{folder}/{module}.py", f"{folder}/{module}/__init__.py"):
            if not path.startswith(f"{installed.distribution.root}/"):
                message = f"{script} would import {path} in place of {installed.distribution}. Rename it."
                raise Failure("package-conflict", message)


def _frameworks_elsewhere(inspection: Inspection, pythons: Pythons) -> dict[str, list[InstalledFramework]]:
    """Return the frameworks that the checked Python does not see, by the first Python that does."""
    roots = {installed.distribution.root for installed in inspection.installed}
    found = {}
    for prober in pythons.all():
        if prober.python == inspection.prober.python:
            continue
        with suppress(ProbeDied):
            if frameworks := find_frameworks(prober, outside=roots):
                found[prober.python] = frameworks
                roots.update(installed.distribution.root for installed in frameworks)
    return found


def _listed(frameworks: list[InstalledFramework]) -> str:
    builds = {True: "for the GPU", False: "for the CPU"}
    return " and ".join(f"{each.distribution} {builds[each.is_gpu_build]}" for each in frameworks)
