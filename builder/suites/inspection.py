"""One run of the suites: the target's Python, its frameworks, and its GPUs."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations

from builder.catalog.labels import ImageLabels
from builder.engine.container import CannotStart
from builder.gpus.nvml import why_no_gpu
from builder.gpus.selection import Selection
from builder.needs.frameworks import FRAMEWORKS
from builder.suites.execution import Execution
from builder.suites.installed import InstalledFramework, find_frameworks
from builder.suites.package import PackageUnderTest
from builder.suites.probing import ProbeDied, Prober
from builder.suites.pythons import probers
from builder.suites.targets import CheckTarget, NoGpu, ProbeSite
from builder.suites.together import ImportOrder, SharedProcess, compute_together
from builder.support.errors import BadInput, BuilderError, StepFailed

MOST_PYTHONS_NAMED = 8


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


class Inspection:
    def __init__(self, target: CheckTarget, options: CheckOptions, cleanup: ExitStack) -> None:
        self.target = target
        self.options = options
        self._cleanup = cleanup
        self.pins = ImageLabels(target.image.labels if target.image else {})
        site = cleanup.enter_context(target.open())
        self.prober, self.installed = self._find_python(site)
        self.packages = self._packages_to_test()

    @property
    def in_image(self) -> bool:
        return self.target.image is not None

    def begin_work(self) -> None:
        """Start the slow probes in the background."""
        background = self._background(workers=1)
        for package in self.packages:
            package.begin_work(background)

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
        try:
            prober = self.prober_with_gpus(self.options.gpus, self.options.execution_timeout)
            return Execution.begin(prober)
        except (NoGpu, CannotStart) as error:
            return error

    def prober_with_gpus(self, gpus: Selection, timeout: int, keeps_jit: bool = True) -> Prober:
        """Return a prober for the same Python at a second site, which has these GPUs."""
        site = self._cleanup.enter_context(self.target.open_with_gpus(gpus, keeps_jit))
        return next(probers(self.target, site, timeout, chosen=self.prober.python))

    def _background(self, workers: int) -> ThreadPoolExecutor:
        background = ThreadPoolExecutor(workers)
        self._cleanup.callback(background.shutdown, wait=False, cancel_futures=True)
        return background

    def _find_python(self, site: ProbeSite) -> tuple[Prober, list[InstalledFramework]]:
        """Return the first Python that has a GPU build, or else the first that has any framework, and what it has."""
        timeout = self.options.timeout * self.target.slowness
        first_with_cpu_build = None
        tried = []
        deaths = []
        for prober in probers(self.target, site, timeout, chosen=self.target.python):
            tried.append(prober.python)
            try:
                found = find_frameworks(prober)
            except ProbeDied as death:
                deaths.append(f"{prober.python}: {death}")
                continue
            if any(installed.is_gpu_build for installed in found):
                return prober, found
            if found and not first_with_cpu_build:
                first_with_cpu_build = (prober, found)
        if not first_with_cpu_build:
            raise self._nothing_to_check(tried, deaths)
        return first_with_cpu_build

    def _nothing_to_check(self, tried: list[str], deaths: list[str]) -> BuilderError:
        """Return the error for a target in which none of the Pythons that were tried has a framework."""
        what = "the image" if self.in_image else "the environment"
        titles = " or ".join(framework.title for framework in FRAMEWORKS.values())
        remedy = f"Name one that has {titles}."
        # builder's own image is broken without them. Any other is only the wrong one to name.
        error_class = StepFailed if self.pins.ours else BadInput
        if not tried and self.target.python:
            return error_class(f"{what} has no Python {self.target.python}", remedy)
        if not tried:
            return error_class(f"{what} has no Python", remedy)
        if len(deaths) == len(tried):
            error_class = StepFailed if self.in_image else BadInput
            return error_class(
                f"{what}'s Python does not work, or is older than 3.6",
                "Repair it, or name another with --python.",
                details=[deaths[0]],
            )
        looked_in = f"Looked in {', '.join(tried[:MOST_PYTHONS_NAMED])}."
        return error_class(f"{what} has no framework that builder knows", remedy, details=[looked_in])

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
        if unreadable and not packages:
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
