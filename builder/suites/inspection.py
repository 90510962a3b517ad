"""One run of the suites: the subject's Python, its frameworks, and its GPUs."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations
from typing import Any

from builder.catalog.labels import ImageLabels
from builder.engine.container import CannotStart
from builder.gpus.nvml import why_no_gpu
from builder.gpus.selection import Selection
from builder.needs.frameworks import FRAMEWORKS
from builder.suites.execution import Execution
from builder.suites.installed import Installed, find_frameworks
from builder.suites.package import PackageUnderTest
from builder.suites.probing import ProbeDied, Prober
from builder.suites.pythons import probers
from builder.suites.targets import CheckTarget, NoGpu, ProbeSite
from builder.suites.together import compute_together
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


class Inspection:
    def __init__(self, subject: CheckTarget, wishes: CheckOptions, cleanup: ExitStack) -> None:
        self.subject, self.wishes, self._cleanup = subject, wishes, cleanup
        self.pins = ImageLabels(subject.image.labels if subject.image else {})
        self.prober, self.installed = self._find_python(cleanup.enter_context(subject.open()))
        self.targets = [
            PackageUnderTest(self.prober, each, each.needs, self.pins.of_framework(each.key), wishes.required)
            for each in self.installed
            if each.needs
        ]
        if not self.targets and (unread := [each.package for each in self.installed if each.is_gpu_build]):
            cause = "It is a GPU build, but its files do not say what it loads, as those of PyPI's wheels do."
            raise BadInput(
                f"builder cannot check {unread[0]}", "Reinstall it if files were removed from it.", details=[cause]
            )

    def begin_work(self) -> None:
        background = self._background(workers=1)
        for target in self.targets:
            target.begin_work(background)

    @property
    def import_orders(self) -> list[tuple[PackageUnderTest, ...]]:
        return list(permutations(self.targets)) if len(self.targets) > 1 else []

    @cached_property
    def together(self) -> dict[tuple[PackageUnderTest, ...], Future[Any]]:
        """Two orders at a time, as each imports every framework."""
        background = self._background(workers=2)
        return {order: background.submit(compute_together, order) for order in self.import_orders}

    @cached_property
    def execution(self) -> Execution | NoGpu | CannotStart:
        if not self.wishes.gpus:
            return NoGpu(why_no_gpu() or "`builder test` does that")
        try:
            return Execution.begin(self.prober_with_gpus(self.wishes.gpus, self.wishes.execution_timeout))
        except (NoGpu, CannotStart) as error:
            return error

    def prober_with_gpus(self, gpus: Selection, timeout: int, keeps_jit: bool = True) -> Prober:
        place = self._cleanup.enter_context(self.subject.open_with_gpus(gpus, keeps_jit))
        return next(probers(self.subject, place, timeout, self.prober.python))

    def _background(self, workers: int) -> ThreadPoolExecutor:
        background = ThreadPoolExecutor(workers)
        self._cleanup.callback(background.shutdown, wait=False, cancel_futures=True)
        return background

    def _find_python(self, place: ProbeSite) -> tuple[Prober, list[Installed]]:
        """The first that has a GPU build, or else the first that has any framework."""
        fallback, tried, deaths = None, [], []
        for prober in probers(self.subject, place, self.wishes.timeout * self.subject.slowness, self.subject.python):
            tried.append(prober.python)
            try:
                found = find_frameworks(prober)
            except ProbeDied as death:
                deaths.append(f"{prober.python}: {death}")
                continue
            if any(each.is_gpu_build for each in found):
                return prober, found
            fallback = fallback or ((prober, found) if found else None)
        if fallback:
            return fallback

        error, what = (
            StepFailed if self.pins.ours else BadInput,
            "the image" if self.subject.image else "the environment",
        )
        remedy = f"Name one that has {' or '.join(each.title for each in FRAMEWORKS.values())}."
        if not tried:
            raise error(f"{what} has no Python {self.subject.python or ''}".strip(), remedy)
        if len(deaths) == len(tried):
            raise (StepFailed if self.subject.image else BadInput)(
                f"{what}'s Python does not work, or is older than 3.6", details=[deaths[0]]
            )
        raise error(
            f"{what} has no framework that builder knows", remedy, details=[f"Looked in {', '.join(tried[:8])}."]
        )


@contextmanager
def inspect(subject: CheckTarget, wishes: CheckOptions) -> Iterator[Inspection]:
    with ExitStack() as cleanup:
        try:
            inspection = Inspection(subject, wishes, cleanup)
        except CannotStart as error:
            raise StepFailed(
                "the image does not start", "The checks need sh and coreutils in it.", details=[str(error)]
            ) from None
        yield inspection
