"""One GPU package under test, among the frameworks that are installed beside it."""

import glob
import re
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Executor, Future
from functools import cached_property
from typing import Any

from builder.needs.gpu_package import GpuPackage
from builder.suites.gpu_packages.opening import NotTried, Opened, Opening, open_packages
from builder.suites.gpu_packages.plan import as_probes_plan, steps_for
from builder.suites.installed import InstalledFramework
from builder.suites.probing import Prober
from builder.suites.verdicts import skip
from builder.support.versions import agree, is_version, latest_up_to, release, series


class Subject:
    def __init__(self, prober: Prober, found: GpuPackage, installed: Sequence[InstalledFramework]) -> None:
        self.prober = prober
        self.found = found
        self.frameworks = {each.key: each for each in installed if each.key in found.frameworks}
        """Those that it links, as far as they are installed."""
        self.comes_with_a_framework = any(found.name in each.framework.brings for each in installed)
        self.package = found
        """With only the build that it would load, where it has one for each CUDA."""
        if found.profile.per_cuda:
            self.package = found.with_only(found.builds_by_cuda.get(self._build_to_load() or ""))
        self._batch: Future[list[Opening]] | None = None
        self._index = 0

    def __str__(self) -> str:
        return str(self.package)

    @property
    def torch_cuda(self) -> str | None:
        """The CUDA of the PyTorch that it links."""
        torch = self.frameworks.get("torch")
        return torch.needs.cuda if torch and torch.needs else None

    @cached_property
    def wanted_cuda(self) -> str | None:
        """The CUDA for which a package with one build for each would look."""
        per_cuda = self.found.profile.per_cuda
        chosen = re.fullmatch(r"(\d{1,2})(\d)", self.prober.variable(per_cuda.variable)) if per_cuda else None
        return f"{chosen[1]}.{chosen[2]}" if chosen else self.torch_cuda

    @property
    def is_for_another_cuda(self) -> bool:
        """Whether it was built with another CUDA than its PyTorch, by so much that it may refuse to import."""
        own, torchs = self.package.cuda, self.torch_cuda
        if not own or not torchs:
            return False
        if self.package.name in self.frameworks["torch"].framework.family:
            return not agree(own, torchs)
        return release(own)[0] != release(torchs)[0]

    @cached_property
    def ptxas(self) -> dict[str, str | None]:
        """The CUDA of each ptxas that it brings, by its path. None for one that does not run."""
        compilers = self.package.profile.compilers
        if not compilers or not compilers.ptxas:
            return {}
        versions = {}
        for path in self.prober.files(*(f"{glob.escape(self.package.root)}/{each}" for each in compilers.ptxas)):
            said = re.search(r"release (\d+\.\d+)", self.prober.host.run("%s --version", path).stdout)
            versions[path] = said[1] if said else None
        return versions

    @property
    def opening(self) -> Opening:
        assert self._batch
        return self._batch.result()[self._index]

    @property
    def opened(self) -> Opened:
        """How its steps went. If they were not taken, this ends the check."""
        opening = self.opening
        if isinstance(opening, NotTried):
            skip(f"not tried: {opening.reason}")
        if isinstance(opening, Exception):
            raise opening
        return opening

    def _plan(self) -> dict[str, Any]:
        return as_probes_plan(self.package, steps_for(self.package), must_import=self.is_for_another_cuda)

    def _build_to_load(self) -> str | None:
        per_cuda, wanted, builds = self.found.profile.per_cuda, self.wanted_cuda, list(self.found.builds_by_cuda)
        if not per_cuda or not wanted:
            return None
        version = self.found.version
        takes_nearest = is_version(version) and release(version) >= release(per_cuda.takes_nearest_from)
        if series(wanted) in builds or not takes_nearest or wanted != self.torch_cuda:
            return series(wanted)
        same_major = [cuda for cuda in builds if release(cuda)[0] == release(wanted)[0]]
        return latest_up_to(wanted, builds) or next(iter(same_major), None)

    @staticmethod
    def begin_opening(subjects: Sequence["Subject"], background: Executor) -> None:
        """Start one probe for all the packages that link the same frameworks, since importing those takes longest."""
        batches = defaultdict(list)
        for subject in subjects:
            batches[tuple(subject.frameworks)].append(subject)
        for frameworks, batch in batches.items():
            future = background.submit(open_packages, batch[0].prober, frameworks, [each._plan() for each in batch])
            for index, subject in enumerate(batch):
                subject._batch, subject._index = future, index
