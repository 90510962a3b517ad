"""Judges the links that belong to an environment or an image."""

from collections.abc import Mapping, Sequence
from typing import Any

from builder.catalog.report import Check, Report
from builder.diagnose.causes import Finding, Severity, root_first
from builder.diagnose.links.link import Link
from builder.gpus.fit import Fit
from builder.gpus.nvml import DriverInfo, Gpu
from builder.gpus.software import Software
from builder.needs.frameworks import FRAMEWORKS
from builder.support.versions import release

# The loader's cache and the rehearsal only repeat what a library's own check says better.
CHECKS_THAT_REPEAT_OTHERS = ("ldconfig", "rehearsal")
MOST_CHECKS_AS_EVIDENCE = 5
TO_GIVE_LONGER = "`builder test --timeout SECONDS` gives it longer"


def capability(nvml: DriverInfo, fits: Mapping[Gpu, Fit]) -> Link:
    """Say whether the packages run on each GPU, with this driver."""
    if not nvml.gpus:
        return Link("capability", "no GPU answers", checked=False)
    findings = []
    doubts = []
    for gpu, fit in fits.items():
        on_it = f"On the {gpu.name} ({gpu.capability})"
        if fit.cause:
            severity: Severity = "error" if fit.runs == "no" else "warning"
            findings.append(Finding(fit.cause, severity, f"{on_it}, {fit.reason}."))
        elif fit.runs == "unknown":
            doubts.append(f"it may run on the {gpu.name} ({gpu.capability}): {fit.reason}")
        findings += [Finding("gpu-too-new", "info", f"{on_it}, {caveat}.") for caveat in fit.caveats]
    capabilities = ", ".join(gpu.capability for gpu in nvml.gpus)
    detail = "; ".join([capabilities, *dict.fromkeys(doubts)])
    return Link("capability", detail, tuple(root_first(findings)), checked=not doubts)


def environment(name: str, report: Report) -> Link:
    """Turn the checks that failed or warned into findings. The first check of each cause speaks for the rest."""
    by_cause: dict[tuple[str, Severity], list[Check]] = {}
    for check in sorted(report.checks, key=lambda check: check.id.startswith(CHECKS_THAT_REPEAT_OTHERS)):
        if check.status == "failed" or check.warning:
            cause = check.cause or "check-failed"
            severity: Severity = "info" if check.warning else "error"
            by_cause.setdefault((cause, severity), []).append(check)
    findings = []
    for (cause, severity), checks in by_cause.items():
        first, *others = checks
        evidence = tuple(f"{check.id}: {check.detail}" for check in others[:MOST_CHECKS_AS_EVIDENCE])
        findings.append(Finding(cause, severity, first.detail, evidence=evidence))
    frameworks = [f"{FRAMEWORKS[key].title} {version}" for key, version in report.frameworks.items()]
    packages = [f"{package} {version}" for package, version in report.packages.items()]
    detail = f"{', '.join(frameworks or packages)} in {name}: {report.tally}"
    if report.unfinished:
        detail += f". {report.unfinished[0].id} ran out of time, and {TO_GIVE_LONGER}"
    return Link("environment", detail, tuple(root_first(findings)), checked=not report.unfinished)


def compiler(toolkit: Mapping[str, Any], found: Sequence[Software]) -> Link:
    """Judge nvcc. Only an extension's build needs it, so nothing here is more than a warning."""
    name = "nvcc"
    version = toolkit["version"]
    if toolkit["variable"] and not toolkit["nvcc"]:
        said = f"{toolkit['variable']} is {toolkit['home'][:200]!r}, which has no bin/nvcc."
        if toolkit["conda_cudatoolkit"]:
            said += " conda's cudatoolkit has no compiler."
        return Link(name, "none", (Finding("cuda-home-missing", "warning", said),))
    if not version and toolkit["conda_cudatoolkit"]:
        said = "conda's cudatoolkit has CUDA's libraries but no compiler. Only building an extension needs one."
        return Link(name, "none", (Finding("cuda-home-missing", "info", said),))
    if not version:
        return Link(name, "none, which only building an extension needs", checked=False)
    findings = []
    for title, cuda in _cuda_for_extensions(found).items():
        if version != cuda:
            findings.append(_other_cuda(version, title, cuda))
    return Link(name, f"{version} at {toolkit['nvcc']}", tuple(findings))


def _cuda_for_extensions(found: Sequence[Software]) -> dict[str, str]:
    """Return the CUDA of each framework that builds extensions, by the framework's title."""
    cudas = {}
    for software in found:
        for key, needs in software.needs.items():
            if FRAMEWORKS[key].builds_extensions:
                cudas[FRAMEWORKS[key].title] = needs.cuda
    return cudas


def _other_cuda(of_nvcc: str, framework: str, of_framework: str) -> Finding:
    said = f"nvcc is of CUDA {of_nvcc}, but {framework} was built with {of_framework}."
    has_same_major = release(of_nvcc)[0] == release(of_framework)[0]
    if has_same_major:
        return Finding("toolkit-version-mismatch", "info", f"{said} Within one major, that usually works.")
    return Finding("toolkit-version-mismatch", "warning", f"{said} It will refuse to build extensions.")
