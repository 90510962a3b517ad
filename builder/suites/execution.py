"""Work on the GPUs that a run was given."""

from builder.gpus.cards import capability_of
from builder.gpus.cuda import CudaStart, Device
from builder.gpus.drivers import lowest_driver
from builder.gpus.fit import failing_features, fit_of
from builder.gpus.nvml import DriverInfo
from builder.gpus.software import Software
from builder.needs.libraries import Library, cudnn_of
from builder.suites.package import PackageUnderTest
from builder.suites.probing import Prober
from builder.suites.work import Performance, perform


class Execution:
    """The work runs on the first GPU. Only all-reduce uses a second."""

    def __init__(self, prober: Prober, gpus: tuple[Device, ...], driver: str | None) -> None:
        self.prober = prober
        self.gpus = gpus
        self.driver = driver
        self._performed: dict[PackageUnderTest, Performance] = {}

    @classmethod
    def begin(cls, prober: Prober) -> "Execution":
        """Find the GPUs and the driver that the prober has."""
        # CUDA's list of GPUs counts, as the work gets that one. NVML's names them where CUDA does not start.
        gpus = start_cuda(prober).devices
        answer = prober.attempt("nvml", "survey")
        if answer.ending:
            return cls(prober, gpus, driver=None)
        nvml = DriverInfo.read(answer.value)
        if not gpus:
            visible = nvml.visible(prober.variable("CUDA_VISIBLE_DEVICES") or None)
            gpus = tuple(Device(gpu.name, gpu.capability) for gpu in visible)
        return cls(prober, gpus, nvml.driver)

    def work(self, package: PackageUnderTest) -> list[str]:
        """Return the names of the computations that these GPUs are enough for."""
        # A display card beside the one for work is no partner for it.
        has_partner = len(self.gpus) > 1 and not self._why_not_on(self.gpus[1], package)
        if has_partner:
            return list(package.work)
        return [name for name in package.work if name != "all-reduce"]

    def performance(self, package: PackageUnderTest) -> Performance:
        """Run the work that is not known to fail, once, and return how it went."""
        if package not in self._performed:
            known_faults = self.known_faults(package)
            names = [name for name in self.work(package) if name not in known_faults]
            self._performed[package] = perform(self.prober, package.framework, "GPU", names)
        return self._performed[package]

    def why_it_cannot_run(self, package: PackageUnderTest) -> str | None:
        if not self.gpus:
            return None
        return self._why_not_on(self.gpus[0], package)

    def known_faults(self, package: PackageUnderTest) -> dict[str, str]:
        """Return the reason for each computation that is known to fail on this GPU, by its name."""
        if not self.gpus:
            return {}
        return failing_features(software_of(package), capability_of(self.gpus[0].capability))

    def _why_not_on(self, gpu: Device, package: PackageUnderTest) -> str | None:
        fit = fit_of(software_of(package), capability_of(gpu.capability), self.driver)
        if fit.runs == "no":
            return f"it cannot run on the {gpu.name}: {fit.reason}"
        return None


def start_cuda(prober: Prober) -> CudaStart:
    """Start CUDA in a probe, and return the devices that it lists or why it does not start."""
    answer = prober.attempt("cuda", "start")
    if answer.ending:
        return CudaStart(message=answer.ending, has_crashed=True)
    return CudaStart.read(answer.value)


def software_of(package: PackageUnderTest) -> Software:
    """Return what is really installed, as far as it tells."""
    needs = package.needs
    reported = _reported_versions(package)
    cuda = package.pins.get("cuda") or reported.get("libcudart") or needs.cuda
    cudnn = needs.cudnn
    if library := cudnn_of(needs):
        cudnn = reported.get(library.stem, needs.cudnn)
    return Software(
        needs={package.installed.key: needs},
        cuda=cuda,
        cudnn=cudnn,
        tensorrt=package.tensorrt,
        driver=lowest_driver(cuda) or "0",
        reports=reported,
        frameworks={package.installed.key: package.installed.version},
        # Of another's image, the check of ptxas speaks.
        has_ptxas=not package.is_built_without_ptxas,
    )


def _reported_versions(package: PackageUnderTest) -> dict[str, str]:
    """Return the version of each library that tells one, by its stem."""
    libraries = [Library(name) for name in package.needs.libraries]
    versions = {library.stem: package.load(library).version for library in libraries}
    return {stem: version for stem, version in versions.items() if version}
