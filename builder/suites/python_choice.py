"""Chooses the Python to check: the one that the container's command gets, unless that has nothing for a GPU."""

import posixpath
from dataclasses import dataclass, field, replace

from builder.catalog.labels import ImageLabels
from builder.needs.frameworks import FRAMEWORKS
from builder.needs.gpu_package import GpuPackage
from builder.suites.access import REMEDY, UNREADABLE, barrier_to, user_of
from builder.suites.backend import TimeLimit
from builder.suites.gpu_packages.finding import find_packages, find_unowned, has_gpu_build
from builder.suites.installed import InstalledFramework, find_frameworks
from builder.suites.probing import ProbeDied, Prober
from builder.suites.pythons import Pythons
from builder.suites.targets import CheckTarget, ProbeSite
from builder.support.errors import BadInput, BuilderError, StepFailed

MOST_PYTHONS_NAMED = 8
USUAL_PROGRAM_FOLDERS = ("/app", "/usr/local/bin", "/usr/local/lib")


@dataclass(frozen=True)
class Contents:
    prober: Prober
    frameworks: list[InstalledFramework]
    others: list[GpuPackage] | None
    """None if they have not been looked for yet, which can wait until the frameworks' slow probes have begun."""


@dataclass
class PythonChoice:
    target: CheckTarget
    site: ProbeSite
    limit: TimeLimit
    pins: ImageLabels
    _tried: list[str] = field(default_factory=list)
    _deaths: list[str] = field(default_factory=list)

    def choose(self) -> Contents:
        """Return the Python to check, or raise the error for a target that has none."""
        if contents := self._search():
            return contents
        raise self._kept_from_its_user() or self._nothing_to_check()

    def _search(self) -> Contents | None:
        """Prefer the command's with any framework, then one with a framework's GPU build, then any other GPU build."""
        pythons = Pythons(self.target, self.site, self.limit)
        # An entrypoint that did not get to its command may have been about to activate another.
        start = self.site.start
        is_known = not start or not start.stop or start.process.python
        of_command = pythons.of_command() if is_known else None
        working = []
        for prober in pythons.named(self.target.python) if self.target.python else pythons.all():
            self._tried.append(prober.python)
            try:
                frameworks = find_frameworks(prober)
                if any(installed.is_gpu_build or prober.python == of_command for installed in frameworks):
                    return Contents(prober, frameworks, others=None)
                working.append(Contents(prober, frameworks, find_packages(prober)))
            except ProbeDied as death:
                self._deaths.append(f"{prober.python}: {death}")
        for contents in working:
            if has_gpu_build(contents.others or []):
                return contents
        if working and (unowned := find_unowned(working[0].prober, self._folders_of_its_program())):
            return replace(working[0], others=[*(working[0].others or []), *unowned])
        return next((each for each in working if each.frameworks or each.others or self.pins.libraries), None)

    def _folders_of_its_program(self) -> list[str]:
        if not self.target.image:
            return []
        words = self.target.image.command
        return [*(posixpath.dirname(word) for word in words if word.startswith("/")), *USUAL_PROGRAM_FOLDERS]

    def _kept_from_its_user(self) -> BuilderError | None:
        """Return the error for an image in which root finds what the image's user does not."""
        as_root = self.site.as_root
        found = PythonChoice(self.target, as_root, self.limit, self.pins)._search() if as_root else None
        if not found:
            return None
        folders = [f"{each.distribution.root}/{each.framework.module}" for each in found.frameworks]
        folders += [package.root for package in found.others or []]
        barriers = (barrier_to(self.site, self.limit, path) for path in [found.prober.python, *folders])
        barrier = next(filter(None, barriers), None)
        user = user_of(self.site)
        details = [f"{user} cannot read {barrier}."] if barrier else []
        summary = f"only root finds the packages of {found.prober.python}, and the image runs as {user}"
        return StepFailed(summary, REMEDY, details=details, code=UNREADABLE)

    def _nothing_to_check(self) -> BuilderError:
        """Return the error for a target in which none of the Pythons that were tried has a GPU package."""
        in_image, tried, deaths = bool(self.target.image), self._tried, self._deaths
        what = "the image" if in_image else "the environment"
        titles = ", ".join(framework.title for framework in FRAMEWORKS.values())
        remedy = f"Name one that has {titles} or another GPU package."
        # builder's own image is broken without them. Any other is only the wrong one to name.
        error_class = StepFailed if self.pins.ours else BadInput
        if not tried and self.target.python:
            return error_class(f"{what} has no Python {self.target.python}", remedy)
        if not tried:
            return error_class(f"{what} has no Python", remedy)
        if len(deaths) == len(tried):
            error_class = StepFailed if in_image else BadInput
            return error_class(
                f"{what}'s Python does not work, or is older than 3.6",
                "Repair it, or name another with --python.",
                details=[deaths[0]],
            )
        looked_in = f"Looked in {', '.join(tried[:MOST_PYTHONS_NAMED])}."
        return error_class(
            f"{what} has no framework that builder knows, and no other GPU package", remedy, details=[looked_in]
        )
