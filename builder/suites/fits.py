"""Whether all that a target has installed runs on a GPU and a driver. It is a prediction, from the binaries."""

from collections.abc import Sequence
from functools import cached_property

from builder.gpus.cards import Capability
from builder.gpus.fit import Fit, fit_of, refusal_by_code
from builder.gpus.kernels import served
from builder.gpus.package_fit import PackageCode, fit_of_all
from builder.needs.binaries import Kernels
from builder.probes.binary import SHARED_LIBRARY
from builder.suites.execution import software_of
from builder.suites.gpu_packages.code import code_of
from builder.suites.gpu_packages.subject import Subject
from builder.suites.installed import InstalledFramework
from builder.suites.package import PackageUnderTest


class Predictor:
    def __init__(
        self, installed: Sequence[InstalledFramework], packages: Sequence[PackageUnderTest], subjects: Sequence[Subject]
    ) -> None:
        self._installed = installed
        self._packages = packages
        self._subjects = subjects

    @cached_property
    def package_code(self) -> tuple[PackageCode, ...]:
        """That of the packages beside the frameworks."""
        return tuple(code for code in map(code_of, self._subjects) if code)

    def fit(self, gpu: Capability | None, driver: str | None) -> Fit:
        fits = {str(each.installed.distribution): self._fit_of_framework(each, gpu, driver) for each in self._packages}
        for installed in self._installed:
            if installed.is_gpu_build and not installed.needs:
                fits[str(installed.distribution)] = Fit("unknown", "its files do not say what it loads")
        if not fits and all(code.is_a_feature for code in self.package_code):
            on_the_cpu = [str(each.distribution) for each in self._installed]
            on_the_cpu += [str(each) for each in self._subjects if not each.package.uses_cuda]
            fits = {title: Fit("no", "it is a CPU-only build", cause="cpu-only-build") for title in on_the_cpu}
        return fit_of_all(fits, self.package_code, gpu, driver)

    def _fit_of_framework(self, package: PackageUnderTest, gpu: Capability | None, driver: str | None) -> Fit:
        """Judge it as a lock is judged, unless its fat binaries lack the code that it states."""
        stated = fit_of(software_of(package), gpu, driver)
        if not gpu or stated.runs == "no":
            return stated
        kernels = served(self._kernels[package], gpu)
        if kernels and kernels.form == "none":
            return refusal_by_code("the wheel", kernels.targets, gpu)
        return stated

    @cached_property
    def _kernels(self) -> dict[PackageUnderTest, list[Kernels]]:
        kernels = {}
        for package in self._packages:
            distribution = package.installed.distribution
            paths = [f"{distribution.root}/{file}" for file in distribution.files if SHARED_LIBRARY.search(file)]
            kernels[package] = [
                Kernels(**each) for each in package.prober.ask("binary", "kernels_in", paths=paths).value
            ]
        return kernels
