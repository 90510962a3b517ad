"""From a log to its findings, root cause first."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import BinaryIO

from builder.diagnose.capability import capability_findings
from builder.diagnose.causes import Finding, causes, root_first
from builder.diagnose.libraries import library_findings
from builder.diagnose.reading import passages
from builder.diagnose.rules import Rule, Seen, Sighting, rules, sightings
from builder.probes.versions import unpack_cuda, unpack_version
from builder.support.errors import BuilderError, StepFailed, Unavailable
from builder.support.secrets import without_secrets

LONGEST_EVIDENCE = 300


def explain(log: BinaryIO) -> list[Finding]:
    seen = sightings(passages(log))
    reasoned = [*library_findings(seen), *capability_findings(seen)]
    matched = [(rule, _finding(rule, seen[name][0])) for name, rule in _applying(seen)]
    found = [*reasoned, *(finding for _, finding in matched)]

    def is_dropped(rule: Rule) -> bool:
        others = {each.cause for each in found if each.cause != rule.cause and _is_weighty(each)}
        return bool(set(rule.unless) & {*seen, *others, *["any-other"] * bool(others)})

    kept = root_first([*reasoned, *(finding for rule, finding in matched if not is_dropped(rule))])
    return [replace(each, evidence=tuple(map(_quoted, each.evidence[:4]))) for each in kept]


def explain_text(text: str) -> list[Finding]:
    return explain(io.BytesIO(text.encode(errors="replace")))


def explain_failure(lines: Sequence[str]) -> BuilderError | None:
    """The error for a step of builder's own that ended with these lines."""
    # What was retried has not failed.
    final = [line for line in lines if not re.match(r"retrying|.: Some index files", line)]
    for finding in explain_text("\n".join([*final, "this build step failed"])):
        if finding.severity == "error":
            cause = causes()[finding.cause]
            return (Unavailable if cause.lacking else StepFailed)(
                cause.title, cause.in_build or finding.fix, details=finding.evidence
            )
    return None


def _applying(seen: Seen) -> Iterator[tuple[str, Rule]]:
    for name, rule in rules().items():
        if rule.cause and name in seen and (not rule.given or set(rule.given) & set(seen)):
            yield name, rule


def _is_weighty(finding: Finding) -> bool:
    return finding.severity == "error" or finding.cause == "gpu-too-new"


def _finding(rule: Rule, sighting: Sighting) -> Finding:
    values = {name: _version(name, value) for name, value in sighting.values.items() if value}
    said = rule.say and rule.say.format_map(values)
    return Finding(str(rule.cause), rule.severity, said, rule.fix, rule.likely, tuple(sighting.lines))


def _version(name: str, text: str) -> str:
    """Libraries write 7301 for 7.3.1, PyTorch (8, 5, 0), and a driver 11040 for CUDA 11.4."""
    if name == "offered":
        return unpack_cuda(int(text))
    if name in ("loaded", "compiled") and re.fullmatch(r"\d{4,6}", text):
        return ".".join(map(str, unpack_version(int(text))))
    return text.replace(",", ".").replace("libcublaslt", "libcublasLt").replace("libnvjitlink", "libnvJitLink")


def _quoted(line: str) -> str:
    line = without_secrets(line[: 10 * LONGEST_EVIDENCE])
    return line if len(line) <= LONGEST_EVIDENCE else f"{line[:LONGEST_EVIDENCE]}..."
