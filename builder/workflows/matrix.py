"""Jobs for GitHub Actions: which images a change affects, and which share a job."""

import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from builder.catalog.images import ImageDefinition
from builder.catalog.lock import Lock
from builder.support.errors import BadInput, Unavailable
from builder.support.versions import series

MOST_JOBS = 256
# A hosted job may last six hours, and an image takes up to a quarter of one.
MOST_IMAGES_IN_A_JOB = 20
# What every image is built or judged by.
SHARED = r"dockerfiles\.j2/|builder/(suites|probes|needs|render)/|builder/catalog/labels\.py"


def jobs(locks: Mapping[ImageDefinition, Lock]) -> list[dict[str, str]]:
    """One for each CUDA stack, so that its layers are built once, and are the same bytes in every image."""
    groups: dict[str, list[str]] = {}
    for image, lock in locks.items():
        stack = lock.stack
        name = f"cuda{stack.cuda}-{'wheels' if stack.in_wheels else f'cudnn{series(stack.cudnn)}'}"
        groups.setdefault(name, []).append(image.name)
    found = []
    for name, images in sorted(groups.items()):
        for number, start in enumerate(range(0, len(images), MOST_IMAGES_IN_A_JOB), 1):
            part = images[start : start + MOST_IMAGES_IN_A_JOB]
            found.append({"stack": name if number == 1 else f"{name}-{number}", "images": " ".join(part)})
    return within_limit(found)


def within_limit(found: list[dict[str, str]]) -> list[dict[str, str]]:
    if len(found) > MOST_JOBS:
        raise BadInput(f"that makes {len(found)} jobs, and GitHub allows {MOST_JOBS}", "Name fewer images in one run.")
    return found


def affected(locks: Mapping[ImageDefinition, Lock], since: str) -> dict[ImageDefinition, Lock]:
    # GitHub gives zeros as the commit before a branch's first.
    if not since.strip("0"):
        return dict(locks)
    root = Path(_git("rev-parse", "--show-toplevel").strip())
    commit = _git("rev-parse", "--verify", "--end-of-options", f"{since}^{{commit}}").strip()
    listed = _git("-C", str(root), "diff", "--name-only", "--no-renames", "-z", commit, "--")
    listed += _git("-C", str(root), "ls-files", "--others", "--exclude-standard", "-z")
    changed = [name for name in listed.split("\0") if name and not name.endswith(".report.json")]
    return {image: lock for image, lock in locks.items() if _is_affected(image, lock, root, changed)}


def _is_affected(image: ImageDefinition, lock: Lock, root: Path, changed: Sequence[str]) -> bool:
    stack = "images/bases.yaml" if lock.stack.in_wheels else f"images/stacks/cuda{lock.stack.cuda}"
    shared = rf"{SHARED}|{re.escape(stack)}\b|images/pythons/{re.escape(series(lock.python.version))}\.json"
    folders = [each.path.parent.resolve() for each in (image, image.parent) if each]
    return any(re.match(shared, name) or set(folders) & set((root / name).parents) for name in changed)


def _git(*arguments: str) -> str:
    try:
        result = subprocess.run(["git", *arguments], text=True, errors="surrogateescape", capture_output=True)
    except FileNotFoundError:
        raise Unavailable("--since needs git", "Install it.") from None
    if result.returncode:
        remedy = "Run this in the repository, with that commit fetched. On GitHub, set `fetch-depth: 0`."
        raise BadInput("git does not know the commit given to --since", remedy, details=[result.stderr.strip()])
    return result.stdout
