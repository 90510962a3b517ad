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
    def __init__(self, prober: Prober, gpus: tuple[Device, ...], driver: str | None) -> None:
        self.prober, self.gpus, self.driver = prober, gpus, driver
        self._performed: dict[PackageUnderTest, Performance] = {}

    @classmethod
    def begin(cls, prober: Prober) -> "Execution":
        """CUDA's list of GPUs counts, as the work gets that one. NVML's names them where CUDA does not start."""
        gpus = start_cuda(prober).devices
        answer = prober.attempt("nvml", "survey")
        if answer.ending:
            return cls(prober, gpus, None)
        nvml = DriverInfo.read(answer.value)
        visible = nvml.visible(prober.variable("CUDA_VISIBLE_DEVICES") or None)
        return cls(prober, gpus or tuple(Device(gpu.name, gpu.capability) for gpu in visible), nvml.driver)

    def work(self, target: PackageUnderTest) -> list[str]:
        # A display card beside the one for work is no partner for it.
        has_partner = len(self.gpus) > 1 and not self._why_not_on(self.gpus[1], target)
        return [name for name in target.work if name != "all-reduce" or has_partner]

    def performance(self, target: PackageUnderTest) -> Performance:
        if target not in self._performed:
            names = [name for name in self.work(target) if name not in self.known_faults(target)]
            self._performed[target] = perform(self.prober, target.framework, "GPU", names)
        return self._performed[target]

    def why_it_cannot_run(self, target: PackageUnderTest) -> str | None:
        """The work runs on the first GPU."""
        return self._why_not_on(self.gpus[0], target) if self.gpus else None

    def known_faults(self, target: PackageUnderTest) -> dict[str, str]:
        """By the work that they break."""
        return failing_features(software_of(target), capability_of(self.gpus[0].capability)) if self.gpus else {}

    def _why_not_on(self, gpu: Device, target: PackageUnderTest) -> str | None:
        fit = fit_of(software_of(target), capability_of(gpu.capability), self.driver)
        return f"it cannot run on the {gpu.name}: {fit.reason}" if fit.runs == "no" else None


def start_cuda(prober: Prober) -> CudaStart:
    answer = prober.attempt("cuda", "start")
    return CudaStart(message=answer.ending, has_crashed=True) if answer.ending else CudaStart.read(answer.value)


def software_of(target: PackageUnderTest) -> Software:
    """What is really installed, as far as it tells."""
    needs, cudnn = target.needs, cudnn_of(target.needs)
    versions = {each.stem: target.load(each).get("version") for each in map(Library, needs.libraries)}
    cuda = target.pins.get("cuda") or versions.get("libcudart") or needs.cuda
    return Software(
        needs={target.installed.key: needs},
        cuda=cuda,
        cudnn=(cudnn and versions[cudnn.stem]) or needs.cudnn,
        tensorrt=target.tensorrt,
        driver=lowest_driver(cuda) or "0",
        reports={stem: version for stem, version in versions.items() if version},
        frameworks={target.installed.key: target.installed.version},
        # Of another's image, the check of ptxas speaks.
        has_ptxas=not target.pins.ours or needs.own_cuda or bool(target.pins.get("ptxas")),
    )
