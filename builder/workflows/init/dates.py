"""The day on which a project was written, and the day as of which its packages are locked."""

import subprocess
from collections.abc import Sequence
from datetime import date, datetime, timedelta, timezone
from pathlib import Path

from builder.lock.resolve import SETTLING_TIME
from builder.project.dependencies import Dependencies
from builder.support import process
from builder.workflows.init.history import History, is_pinned

# Pins show only when a project cannot have been written yet.
AFTER_THE_LAST_PIN = timedelta(days=30)
# A repository's own settings could make git start a program.
GIT = ("git", "-c", "log.showSignature=false", "-c", "core.fsmonitor=false")
GIT_SECONDS = 60


def last_commit(files: Sequence[Path]) -> date | None:
    """Return the day on which any of these files was last committed, if git is there and knows it."""
    command = [*GIT, "log", "-1", "--format=%ct", "--", *(str(file.resolve()) for file in files)]
    try:
        output = process.run(command, folder=files[0].parent, timeout=GIT_SECONDS)
        return datetime.fromtimestamp(int(output.stdout), timezone.utc).date()
    except (OSError, ValueError, subprocess.SubprocessError):
        return None


def project_day(found: Dependencies, committed: date | None, history: History) -> date | None:
    """Return the day of the last commit, or else a guess from the pins, and note which it is."""
    if committed:
        found.notes.append(f"Open ranges are resolved as of {committed}, the file's last commit. --as-of changes that.")
        return committed
    first_days = _first_days(found, history)
    if first_days and any(is_pinned(requirement) for requirement in found.requirements):
        day = min(max(first_days) + AFTER_THE_LAST_PIN, date.today())
        found.notes.append(f"The file has no commit. Its pins suggest {day}, which is a guess. --as-of changes that.")
        return day
    found.notes.append("The file has no commit and no pin to date it by. --as-of gives it a date.")
    return None


def locking_day(found: Dependencies, day: date | None, uploads: Sequence[date], history: History) -> date:
    """Return the project's day, or a later one if a pin or a framework's upload would else be out of reach."""
    days = [upload + SETTLING_TIME for upload in uploads] + _first_days(found, history)
    if day:
        days.append(day)
    locked_on = min(max(days), date.today())
    if day and locked_on > day + SETTLING_TIME:
        found.notes.append(f"Packages are as of {locked_on}, since some that it needs were not there before.")
    return locked_on


def _first_days(found: Dependencies, history: History) -> list[date]:
    """Return the day on which each requirement with a range could first be met."""
    days = [history.first_day(requirement) for requirement in found.requirements if requirement.specifier]
    return [day for day in days if day]
