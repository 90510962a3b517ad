"""What pip or conda has installed."""

import pytest

from builder.suites.inspection import Inspection
from builder.suites.installed import Installed
from builder.suites.plugin import Note
from builder.suites.verdicts import Failure, OptionalMissing, skip


@pytest.mark.check("wheel", "loads")
def test_one_gpu_build_is_installed(inspection: Inspection, installed: Installed, note: Note) -> None:
    package, framework = installed.package, installed.framework
    wanted = framework.gpu_requirement(installed.version.partition("+")[0])
    remedy = f"Uninstall {' and '.join(each.name for each in (package, *installed.rivals))}, then install {wanted}."
    for rival in installed.rivals:
        if package.changed and rival.name in framework.cpu_distributions:
            raise Failure("cpu-only-build", f"{rival} has overwritten the GPU build, {package}. {remedy}")
        if rival.version != package.version or package.changed:
            raise Failure("package-conflict", f"{package} and {rival} overwrite each other's files. {remedy}")
    if not installed.is_gpu_build:
        # One framework's CPU build often comes as another package's requirement.
        is_meant = not inspection.targets or inspection.pins.of_framework(installed.key).ours
        verdict = Failure if is_meant or "all" in inspection.wishes.required else OptionalMissing
        raise verdict("cpu-only-build", f"{package} is a CPU-only build. Install {wanted} for CUDA in its place.")
    if not installed.needs:
        skip(f"{package} is a GPU build whose files do not say what it loads, so it is not checked")
    if installed.rivals:
        raise OptionalMissing("package-conflict", f"{package} and {installed.rivals[0]} share their files. {remedy}")
    note(f"{package} is built for CUDA {installed.needs.cuda}")
