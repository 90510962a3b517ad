"""A report as a table that is read at a glance."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple, get_args

import click

from builder.catalog.report import UNSEEN, Check, Report, Strength
from builder.cli.output import echo, print_table

CHECKS_OF_PACKAGES = ("binaries", "late", "cuda", "compilers")
COLOURS = {"passed": "green", "failed": "red", "skipped": "yellow", "warning": "yellow"}


def print_report(report: Report) -> None:
    rows = [["PROOF", "CHECK", "RESULT", "DETAIL"]]
    last_proof = None
    for check in folded(report.checks):
        proof = "" if check.proof == last_proof else check.proof
        result = "FAILED" if check.status == "failed" else check.result
        rows.append([proof, check.id, click.style(result, COLOURS[check.result]), check.detail])
        last_proof = check.proof
    print_table(rows)
    echo(report.tally)


class _Group(NamedTuple):
    """The check `cpu:fft@torch` is a case of the group with the prefix `cpu:` and the suffix `@torch`."""

    prefix: str
    suffix: str


def folded(checks: Sequence[Check]) -> list[Check]:
    """Return a row for each check, but only one for the cases of a check that have nothing special to say."""
    rows = []
    for group, cases in groupby(_with_packages_folded(checks), _group_of):
        if group.prefix == "library:":
            rows += _folded_libraries(list(cases), group)
        elif group.prefix in ("cpu:", "execution:"):
            rows += _folded_work(list(cases), group)
        else:
            rows += cases
    return sorted(rows, key=lambda check: get_args(Strength).index(check.proof))


def _with_packages_folded(checks: Sequence[Check]) -> list[Check]:
    """Return the checks with one row for all that the GPU packages passed, and one for what is unknown of all alike."""
    of_packages = [check for check in checks if check.id.partition("@")[0] in CHECKS_OF_PACKAGES]
    if not of_packages:
        return list(checks)
    doubted = {_package_of(check) for check in of_packages if check.status != "passed" and not _is_only_unseen(check)}
    sound = [name for name in dict.fromkeys(map(_package_of, of_packages)) if name not in doubted]
    unseen = [check for check in of_packages if _is_only_unseen(check)]
    rows = []
    if sound:
        rows.append(Check("packages", "passed", f"no fault in {', '.join(sound)}", "loads"))
    rows += [check for check in of_packages if check.status != "passed" and check not in unseen]
    if unseen:
        detail = f"unknown: what {', '.join(map(_package_of, unseen))} may open at run time"
        rows.append(replace(unseen[0], id="late", detail=detail))
    start = checks.index(of_packages[0])
    return [*checks[:start], *rows, *(check for check in checks[start:] if check not in of_packages)]


def _package_of(check: Check) -> str:
    return check.id.partition("@")[2]


def _is_only_unseen(check: Check) -> bool:
    return check.id.startswith("late@") and check.result == "skipped" and check.detail.endswith(UNSEEN)


def _group_of(check: Check) -> _Group:
    name, at, framework = check.id.partition("@")
    kind, colon, _case = name.partition(":")
    return _Group(kind + colon, at + framework)


def _folded_libraries(cases: list[Check], group: _Group) -> list[Check]:
    rows = []
    if passed := [check for check in cases if check.status == "passed"]:
        detail = f"{len(passed)} load, with no wrong version"
        rows.append(replace(passed[0], id=f"libraries{group.suffix}", detail=detail))
    # A detail names its library, unless a probe that several share has run out of time.
    by_detail = {check.detail: check for check in cases if check.status != "passed"}
    return rows + [replace(check, id=f"library{group.suffix}") for check in by_detail.values()]


def _folded_work(cases: list[Check], group: _Group) -> list[Check]:
    passed = [check for check in cases if check.status == "passed"]
    others = [check for check in cases if check.status != "passed"]
    rows = []
    # What passed on the GPU is already named by the check `execution`.
    if passed and group.prefix == "cpu:":
        names = ", ".join(check.id.removeprefix(group.prefix).removesuffix(group.suffix) for check in passed)
        rows.append(replace(passed[0], id=f"cpu{group.suffix}", detail=f"{names} are right"))
    reasons = {check.detail for check in others}
    if len(others) > 1 and len(reasons) == 1:
        return [*rows, replace(others[0], id=f"{group.prefix}*{group.suffix}")]
    return rows + others
