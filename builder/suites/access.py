"""Tells a file that the image's user may not read from one that is missing. To the loader, both are the same."""

import re
from dataclasses import replace

from builder.catalog.report import Check
from builder.suites.backend import TimeLimit, host_of
from builder.suites.probing import Prober
from builder.suites.targets import ProbeSite

UNREADABLE = "file-unreadable"
REMEDY = "Run `chmod -R a+rX` on it as root, or install it outside root's home."
# What a check says when it does not find a file, or when a probe dies.
CAUSES_THAT_MAY_HIDE_IT = (
    None, "cuda-library-missing", "cudnn-missing", "tensorrt-missing", "system-library-missing", "library-damaged",
    "ptxas-missing", "libdevice-missing",
)  # fmt: skip
FILE_NAME = r"(?<![\w+-])lib[\w+-]+\.so(?:\.\d+)*|\bptxas\b|\blibdevice\.10\.bc"
REFUSED_TO_PYTHON = r"PermissionError: .{0,40}'(/[^']+)'"
MOST_NAMES_TRIED = 3


class Access:
    def __init__(self, prober: Prober) -> None:
        self._prober = prober
        self._barriers: dict[str, tuple[str, str] | None] = {}

    def explained(self, check: Check) -> Check:
        """Return the check with its real cause, if it blames a file that is there but out of its user's reach."""
        site = self._prober.site
        if not (check.status == "failed" or check.warning) or check.cause not in CAUSES_THAT_MAY_HIDE_IT:
            return check
        refused = re.search(REFUSED_TO_PYTHON, check.detail)
        if refused and (barrier := barrier_to(site, self._prober.limit, refused[1])):
            return self._blaming(check, refused[1], barrier)
        for name in list(dict.fromkeys(re.findall(FILE_NAME, check.detail)))[:MOST_NAMES_TRIED]:
            if name not in self._barriers:
                self._barriers[name] = self._barred_copy(name)
            if barred := self._barriers[name]:
                return self._blaming(check, *barred)
        return check

    def _blaming(self, check: Check, path: str, barrier: str) -> Check:
        user = user_of(self._prober.site)
        what = "it" if barrier == path else barrier
        return replace(check, cause=UNREADABLE, detail=f"{path} is there, but {user} cannot read {what}. {REMEDY}")

    def _barred_copy(self, name: str) -> tuple[str, str] | None:
        """Return a file of this name and what bars the way to it, unless the user can read one."""
        prober = self._prober
        as_root = prober.site.as_root
        if not as_root:
            return None
        answer = Prober(as_root, prober.python, {}, prober.limit).attempt("installed", "namesakes", name=name)
        paths = [] if answer.ending else answer.value
        barriers = [barrier_to(prober.site, prober.limit, path) for path in paths]
        if paths and all(barriers):
            return paths[0], str(barriers[0])
        return None


def barrier_to(site: ProbeSite, limit: TimeLimit, path: str) -> str | None:
    """Return the folder or file that keeps the site's user from reading a path, or from where its links lead."""
    real_path = host_of(site.as_root or site, {}, limit.seconds).run("readlink -m -- %s", path).stdout.rstrip("\n")
    found = host_of(site, {}, limit.seconds).run("sh %s %s %s", site.script("find-barrier"), path, real_path)
    return next(iter(found.stdout.splitlines()), None)


def user_of(site: ProbeSite) -> str:
    """Return a phrase for the user that the checks run as."""
    if not site.start:
        return "your user"
    user = f"user {site.start.process.uid}"
    return user if site.start.process.uid == site.start.first.uid else f"the entrypoint's {user}"
