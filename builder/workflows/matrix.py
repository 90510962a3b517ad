"""`builder matrix`: jobs for GitHub Actions, for the images that a change affects."""

import json
import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from builder.catalog.images import ImageDefinition, named_or_own, stack_name
from builder.catalog.lock import Lock
from builder.support import process
from builder.support.errors import BadInput, Unavailable
from builder.support.files import read_text
from builder.support.versions import series
from builder.workflows import Say
from builder.workflows.fingerprint import SHARED_SOURCES
from builder.workflows.locks import Locks, locks_to_read

MOST_JOBS = 256
# A hosted job may last six hours, and an image takes up to a quarter of one.
MOST_IMAGES_IN_A_JOB = 20

Job = dict[str, str]


def build_jobs(names: Sequence[str], since: str | None, locked: bool, say: Say) -> list[Job]:
    """Return a job for each CUDA stack, so that its layers are built once and are the same bytes in every image."""
    locks = locks_to_read(named_or_own(names), locked, say)
    # GitHub gives zeros as the commit before a branch's first.
    if since and since.strip("0"):
        locks = _affected(locks, since)

    by_stack = defaultdict(list)
    for image, lock in locks.items():
        by_stack[stack_name(lock)].append(image.name)
    jobs = []
    for stack, images in sorted(by_stack.items()):
        for number, start in enumerate(range(0, len(images), MOST_IMAGES_IN_A_JOB), 1):
            title = stack if number == 1 else f"{stack}-{number}"
            jobs.append({"stack": title, "images": " ".join(images[start : start + MOST_IMAGES_IN_A_JOB])})
    return _within_limit(jobs)


def published_jobs(folder: Path) -> list[Job]:
    """Return a job for each image that `builder publish` has recorded in this folder."""
    jobs = []
    for path in sorted(folder.glob("*.pushed.json")):
        try:
            record = json.loads(read_text(path, "damaged-file"))
            jobs.append({key: str(record[key]) for key in ("name", "flavor", "repository", "digest")})
        except (ValueError, KeyError, TypeError, RecursionError):
            raise BadInput(f"{path} is not what `builder publish` writes", "Remove it.", code="damaged-file") from None
    return _within_limit(jobs)


def _within_limit(jobs: list[Job]) -> list[Job]:
    if len(jobs) > MOST_JOBS:
        raise BadInput(f"that makes {len(jobs)} jobs, and GitHub allows {MOST_JOBS}", "Name fewer images in one run.")
    return jobs


def _affected(locks: Locks, since: str) -> Locks:
    root = Path(_git("rev-parse", "--show-toplevel").strip())
    commit = _git("rev-parse", "--verify", "--end-of-options", f"{since}^{{commit}}").strip()
    edited = _git("-C", str(root), "diff", "--name-only", "--no-renames", "-z", commit, "--")
    untracked = _git("-C", str(root), "ls-files", "--others", "--exclude-standard", "-z")
    changed = [name for name in (edited + untracked).split("\0") if name and not name.endswith(".report.json")]
    return {image: lock for image, lock in locks.items() if _is_affected(image, lock, root, changed)}


def _is_affected(image: ImageDefinition, lock: Lock, root: Path, changed: Sequence[str]) -> bool:
    shared = (*SHARED_SOURCES, *_pin_files(lock))
    folders = {image.path.parent.resolve()}
    if image.parent:
        folders.add(image.parent.path.parent.resolve())
    return any(name.startswith(shared) or folders.intersection((root / name).parents) for name in changed)


def _pin_files(lock: Lock) -> list[str]:
    """Return how the paths begin of the files in images/ that this lock takes its pins from."""
    python = f"images/pythons/{series(lock.python.version)}.json"
    if lock.stack.in_wheels:
        return [python, "images/bases.yaml"]
    stack = f"images/stacks/cuda{lock.stack.cuda}"
    return [python, f"{stack}.", f"{stack}-"]


def _git(*arguments: str) -> str:
    try:
        output = process.run(["git", *arguments])
    except FileNotFoundError:
        raise Unavailable("--since needs git", "Install it.") from None
    if output.status != 0:
        fix = "Run this in the repository, with that commit fetched. On GitHub, set `fetch-depth: 0`."
        details = [output.stderr.decode(errors="replace").strip()]
        raise BadInput("git does not know the commit given to --since", fix, details=details)
    return os.fsdecode(output.stdout)
