"""`builder report`: the stored reports, and whether each still holds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from builder.catalog.choices import FLAVORS, Flavor
from builder.catalog.images import ImageDefinition, named_or_all
from builder.catalog.lock import Lock
from builder.catalog.stored_report import StoredReport, load_report
from builder.render.context import context
from builder.workflows import Say
from builder.workflows.fingerprint import Fingerprint
from builder.workflows.locks import locks_to_read


@dataclass(frozen=True)
class JudgedReport:
    report: StoredReport
    changes: list[str]
    """What has changed since it was written: the recipe, the checks, or nothing."""

    @property
    def is_current(self) -> bool:
        return not self.changes

    @property
    def dated(self) -> str:
        if self.is_current:
            return str(self.report.day)
        return f"{self.report.day}, outdated ({', '.join(self.changes)})"


@dataclass(frozen=True)
class ImageReports:
    name: str
    lock: Lock
    by_flavor: dict[Flavor, JudgedReport]

    @property
    def gaps(self) -> list[str]:
        """What keeps this image from being released."""
        if not self.by_flavor:
            return [f"{self.name}: not built"]
        gaps = []
        for flavor, judged in self.by_flavor.items():
            if not judged.is_current:
                gaps.append(f"{self.name}, {flavor}: {judged.dated}")
            elif not judged.report.passed:
                gaps.append(f"{self.name}, {flavor}: failed")
        return gaps


def stored_reports(names: Sequence[str], locked: bool, say: Say) -> list[ImageReports]:
    found = []
    for image, lock in locks_to_read(named_or_all(names), locked, say).items():
        by_flavor = {}
        for flavor in FLAVORS:
            if judged := judge_report(image, lock, flavor):
                by_flavor[flavor] = judged
        found.append(ImageReports(image.name, lock, by_flavor))
    return found


def judge_report(image: ImageDefinition, lock: Lock, flavor: Flavor) -> JudgedReport | None:
    """Compare the image's stored report with today's recipe and checks. Return None if it has none."""
    report = load_report(image, flavor)
    if not report:
        return None
    today = Fingerprint.of(lock, context(image, lock, flavor))
    then = replace(today, recipe=report.recipe, suites=report.suites)
    return JudgedReport(report, today.changes_since(then))
