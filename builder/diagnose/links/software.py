"""Judges the links that belong to an environment or an image."""

from collections.abc import Mapping, Sequence
from typing import Any

from builder.catalog.report import Report
from builder.diagnose.causes import Finding, Severity, root_first
from builder.diagnose.links.link import Link
from builder.gpus.cards import capability_of
from builder.gpus.fit import Software, fit_of
from builder.gpus.nvml import DriverInfo
from builder.needs.frameworks import FRAMEWORKS
from builder.support.versions import release


def capability(nvml: DriverInfo, found: Sequence[Software]) -> Link:
    if not nvml.gpus:
        return Link("capability", "no GPU answers", checked=False)
    findings, doubts = [], []
    for gpu, software in ((gpu, software) for gpu in nvml.gpus for software in found):
        fit = fit_of(software, capability_of(gpu.capability), nvml.driver)
        pair = f"{FRAMEWORKS[next(iter(software.needs))].title} on the {gpu.name} ({gpu.capability})"
        severity: Severity = "error" if fit.runs == "no" else "warning"
        if fit.cause:
            findings.append(Finding(fit.cause, severity, f"{pair}: {fit.reason}."))
        elif fit.runs == "unknown":
            doubts.append(f"{pair} may run: {fit.reason}")
        findings += [Finding("gpu-too-new", "info", f"{pair}: {caveat}.") for caveat in fit.caveats]
    detail = "; ".join([", ".join(gpu.capability for gpu in nvml.gpus), *dict.fromkeys(doubts)])
    return Link("capability", detail, tuple(root_first(findings)), checked=not doubts)


def environment(name: str, report: Report) -> Link:
    by_cause: dict[tuple[str, Severity], list[str]] = {}
    # The loader's cache and the rehearsal only repeat what a library's own check says better.
    for check in sorted(report.checks, key=lambda check: check.id.startswith(("ldconfig", "rehearsal"))):
        if check.status == "failed" or check.warning:
            severity: Severity = "info" if check.warning else "error"
            by_cause.setdefault((check.cause or "check-failed", severity), []).append(f"{check.id}: {check.detail}")
    findings = [
        Finding(cause, severity, first.partition(": ")[2], evidence=tuple(rest[:5]))
        for (cause, severity), (first, *rest) in by_cause.items()
    ]
    frameworks = ", ".join(f"{FRAMEWORKS[key].title} {version}" for key, version in report.frameworks.items())
    return Link("environment", f"{frameworks} in {name}: {report.tally}", tuple(root_first(findings)))


def compiler(toolkit: Mapping[str, Any], found: Sequence[Software]) -> Link:
    """Only an extension's build needs nvcc, so nothing here is more than a warning."""
    name, version = "nvcc", toolkit["version"]
    builds = {
        key: needs.cuda for each in found for key, needs in each.needs.items() if FRAMEWORKS[key].builds_extensions
    }
    if toolkit["variable"] and not toolkit["nvcc"]:
        said = f"{toolkit['variable']} is {toolkit['home'][:200]!r}, which has no bin/nvcc."
        said += " conda's cudatoolkit has no compiler." * toolkit["conda_cudatoolkit"]
        return Link(name, "none", (Finding("cuda-home-missing", "warning", said),))
    if not version and toolkit["conda_cudatoolkit"]:
        said = "conda's cudatoolkit has CUDA's libraries but no compiler. Only building an extension needs one."
        return Link(name, "none", (Finding("cuda-home-missing", "info", said),))
    if not version:
        return Link(name, "none, which only building an extension needs", checked=False)
    findings = []
    for key, cuda in builds.items():
        if version != cuda:
            refuses = release(version)[0] != release(cuda)[0]
            said = f"nvcc is of CUDA {version}, but {FRAMEWORKS[key].title} was built with {cuda}. "
            said += "It will refuse to build extensions." if refuses else "Within one major, that usually works."
            findings.append(Finding("toolkit-version-mismatch", "warning" if refuses else "info", said))
    return Link(name, f"{version} at {toolkit['nvcc']}", tuple(findings))
