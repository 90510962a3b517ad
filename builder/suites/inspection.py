"""One run of the suites: the target's Python, its frameworks, its other GPU packages, and its GPUs."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations

from builder.catalog.labels import ImageLabels
from builder.engine.container import CannotStart
from builder.gpus.fit import Fit
from builder.gpus.named import NamedMachine
from builder.gpus.nvml import why_no_gpu
from builder.gpus.selection import Selection
from builder.suites.backend import TimeLimit
from builder.suites.execution import Execution
from builder.suites.fits import Predictor
from builder.suites.gpu_packages.finding import find_packages, has_gpu_build
from builder.suites.gpu_packages.subject import Subject
from builder.suites.labelled import LabelledLibraries
from builder.suites.ordinary_packages import Loading, load_ordinary_packages
from builder.suites.package import PackageUnderTest
from builder.suites.probing import ProbeDied, Prober
from builder.suites.python_choice import PythonChoice
from builder.suites.pythons import Pythons
from builder.suites.targets import CheckTarget, NoGpu
from builder.suites.together import ImportOrder, SharedProcess, compute_together
from builder.suites.verdicts import Failure, OptionalMissing
from builder.support.errors import BadInput, StepFailed


@dataclass(frozen=True)
class CheckOptions:
    gpus: Selection | None = field(default_factory=Selection)
    """None runs no work on a GPU."""
    require_gpu: bool = False
    required: tuple[str, ...] = ()
    """Optional features whose lack is a failure."""
    timeout: int = 120
    # An old wheel's first compilation for a new GPU can take half an hour.
    execution_timeout: int = 3600
    machines: tuple[NamedMachine, ...] = ()
    """Those for which to predict whether the target runs."""

    def requires(self, feature: str) -> bool:
        return feature in self.required or "all" in self.required

    def warning(self, cause: str, message: str) -> BaseException:
        """Return what ends a check with a warning, or with a failure if the user requires everything."""
        return Failure(cause, message) if self.requires("all") else OptionalMissing(cause, message)


class Inspection:
    def __init__(self, target: CheckTarget, options: CheckOptions, cleanup: ExitStack) -> None:
        self.target = target
        self.options = options
        self._cleanup = cleanup
        self.pins = ImageLabels(target.image.labels if target.image else {})
        site = cleanup.enter_context(target.open())
        contents = PythonChoice(target, site, TimeLimit(options.timeout * target.slowness), self.pins).choose()
        self.prober, self.installed, self._others = contents.prober, contents.frameworks, contents.others
        self.packages = self._packages_to_test()
        self.labelled = LabelledLibraries(self.prober, self.pins)
        self.fits: dict[NamedMachine, Fit] = {}
        """The verdicts that have been asked for."""

    @property
    def in_image(self) -> bool:
        return self.target.image is not None

    def begin_work(self) -> None:
        """Start the slow probes in the background."""
        background = self._background(workers=1)
        for package in self.packages:
            package.begin_work(background)

    @cached_property
    def subjects(self) -> list[Subject]:
        """The GPU packages beside the frameworks. Their libraries begin to be opened in the background."""
        try:
            found = find_packages(self.prober) if self._others is None else self._others
        except ProbeDied as death:
            raise StepFailed(
                "the installed packages cannot be listed", "Repair its Python.", details=[str(death)]
            ) from None
        subjects = [Subject(self.prober, package, self.installed) for package in found]
        Subject.begin_opening(subjects, self._background(workers=1))
        return subjects

    def load_ordinary_packages(self) -> list[Loading]:
        """Try the compiled packages that no other check covers."""
        covered = [subject.package.name for subject in self.subjects] + self.pins.words("compiled")
        return load_ordinary_packages(self.prober, covered, imported=self.pins.words("added"))

    @property
    def has_gpu_build(self) -> bool:
        if self.pins.libraries or any(installed.is_gpu_build for installed in self.installed):
            return True
        return has_gpu_build([each.package for each in self.subjects if not each.comes_with_a_framework])

    @cached_property
    def predictor(self) -> Predictor:
        return Predictor(self.installed, self.packages, self.subjects)

    def fit_on(self, machine: NamedMachine) -> Fit:
        self.fits[machine] = self.predictor.fit(machine.capability, machine.driver)
        return self.fits[machine]

    @property
    def import_orders(self) -> list[ImportOrder]:
        if len(self.packages) < 2:
            return []
        return list(permutations(self.packages))

    @cached_property
    def together(self) -> dict[ImportOrder, Future[SharedProcess]]:
        """How the frameworks fare in one process. Only two orders run at a time, as each imports every framework."""
        background = self._background(workers=2)
        return {order: background.submit(compute_together, order) for order in self.import_orders}

    @cached_property
    def execution(self) -> Execution | NoGpu | CannotStart:
        """The work on the GPUs, or why there is none."""
        if not self.options.gpus:
            return NoGpu(why_no_gpu() or "`builder test` does that")
        limit = TimeLimit(self.options.execution_timeout, "--execution-timeout")
        try:
            prober = self.prober_with_gpus(self.options.gpus, limit)
            return Execution.begin(prober)
        except (NoGpu, CannotStart) as error:
            return error

    def prober_with_gpus(self, gpus: Selection, limit: TimeLimit, keeps_jit: bool = True) -> Prober:
        """Return a prober for the same Python at a second site, which has these GPUs."""
        site = self._cleanup.enter_context(self.target.open_with_gpus(gpus, keeps_jit))
        return next(Pythons(self.target, site, limit).named(self.prober.python))

    def _background(self, workers: int) -> ThreadPoolExecutor:
        background = ThreadPoolExecutor(workers)
        self._cleanup.callback(background.shutdown, wait=False, cancel_futures=True)
        return background

    def _packages_to_test(self) -> list[PackageUnderTest]:
        """Return the frameworks whose needs are known. Raise if there are GPU builds, but none such."""
        packages = []
        unreadable = []
        for installed in self.installed:
            if installed.needs:
                pins = self.pins.of_framework(installed.key)
                packages.append(PackageUnderTest(self.prober, installed, installed.needs, pins, self.options.required))
            elif installed.is_gpu_build:
                unreadable.append(installed.distribution)
        if unreadable and not packages and not self.subjects:
            raise BadInput(
                f"builder cannot check {unreadable[0]}",
                "Reinstall it if files were removed from it.",
                details=["It is a GPU build, but its files do not say what it loads, as those of PyPI's wheels do."],
            )
        return packages


@contextmanager
def inspect(target: CheckTarget, options: CheckOptions) -> Iterator[Inspection]:
    """Open the target and find what it has. At the end of the block, all that was started for it is stopped."""
    with ExitStack() as cleanup:
        try:
            inspection = Inspection(target, options, cleanup)
        except CannotStart as error:
            raise StepFailed(
                "the image does not start", "The checks need sh and coreutils in it.", details=[str(error)]
            ) from None
        yield inspection
