"""From a log to its findings, root cause first."""

import io
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import BinaryIO

from builder.diagnose import companions, comparisons, system_libraries
from builder.diagnose.advice import Advice, Values
from builder.diagnose.capability import capability_findings
from builder.diagnose.causes import Finding, causes, root_first
from builder.diagnose.libraries import library_findings
from builder.diagnose.reading import passages
from builder.diagnose.rules import Rule, Seen, Sighting, rules, sightings
from builder.diagnose.targets import target_findings
from builder.probes.nvidia_libraries import with_nvidias_spelling
from builder.probes.versions import unpack_cuda, unpack_version
from builder.support.errors import BuilderError, StepFailed, Unavailable
from builder.support.secrets import without_secrets

MOST_LINES_OF_EVIDENCE = 4
LONGEST_EVIDENCE = 300
# What was retried has not failed.
RETRIED = r"retrying|.: Some index files"
# Some rules hold only in a failed build, which they know by these words among others.
SIGN_OF_A_FAILED_BUILD = "this build step failed"
# In a rule's `unless`, it stands for every cause but the rule's own, and those of rules that give way likewise.
ANY_OTHER_CAUSE = "any-other"
NOT_THE_CAUSE = "These lines need nothing, and do not explain the traceback in this log. Read its last line."
ADVISERS = companions.ADVISERS | comparisons.ADVISERS | system_libraries.ADVISERS


def explain(log: BinaryIO) -> list[Finding]:
    """Return one finding for each cause that the log shows, the root cause first."""
    seen = sightings(passages(log))
    reasoned = [*library_findings(seen), *target_findings(seen), *capability_findings(seen)]
    matched = _findings_of_rules(seen)
    firm = reasoned + [finding for name, finding in matched.items() if ANY_OTHER_CAUSE not in rules()[name].unless]
    kept = [finding for name, finding in matched.items() if not _is_overruled(rules()[name], seen, firm)]
    findings = root_first(reasoned + kept)
    if "traceback" in seen and [finding.cause for finding in findings] == ["none"]:
        findings = [replace(findings[0], remedy=findings[0].remedy or NOT_THE_CAUSE)]
    return [_fit_to_show(finding) for finding in findings]


def explain_text(text: str) -> list[Finding]:
    return explain(io.BytesIO(text.encode(errors="replace")))


def explain_failure(lines: Sequence[str]) -> BuilderError | None:
    """Return the error for a step of builder's own that ended with these lines, or None if they show no cause."""
    final = [line for line in lines if not re.match(RETRIED, line)]
    for finding in explain_text("\n".join([*final, SIGN_OF_A_FAILED_BUILD])):
        if finding.severity == "error":
            cause = causes()[finding.cause]
            kind = Unavailable if cause.lacking else StepFailed
            return kind(cause.title, cause.in_build or finding.fix, details=finding.evidence, code=finding.cause)
    return None


def _findings_of_rules(seen: Seen) -> dict[str, Finding]:
    """Return a finding for each rule that has matched and names a cause, by the rule's name."""
    findings = {}
    for name, rule in rules().items():
        if name not in seen or not rule.cause:
            continue
        if rule.given and not any(other in seen for other in rule.given):
            continue
        for sighting in seen[name]:
            values = _values(rule, sighting, seen)
            advice = ADVISERS[rule.advice](values) if rule.advice else Advice()
            if advice:
                said, fix = _worded(rule, values, advice)
                findings[name] = Finding(rule.cause, rule.severity, said, fix, rule.likely, tuple(sighting.lines))
                break
    return findings


def _worded(rule: Rule, values: Values, advice: Advice) -> tuple[str | None, str | None]:
    """Return what to say and the fix, each None where the cause's own will do."""
    sentences = [rule.say.format_map(values) if rule.say else None, advice.said]
    said = " ".join(sentence for sentence in sentences if sentence)
    fix = rule.fix.format_map(values) if rule.fix else None
    return said or None, advice.fix or fix


def _is_overruled(rule: Rule, seen: Seen, findings: list[Finding]) -> bool:
    """Say whether the log has one of the rules or causes in this rule's `unless`."""
    other_causes = {finding.cause for finding in findings if _can_overrule(finding)} - {rule.cause}
    if other_causes and ANY_OTHER_CAUSE in rule.unless:
        return True
    return any(name in seen or name in other_causes for name in rule.unless)


def _can_overrule(finding: Finding) -> bool:
    return finding.severity == "error" or finding.cause == "gpu-too-new"


def _values(rule: Rule, sighting: Sighting, seen: Seen) -> Values:
    """Return what a sighting has taken, and what the rules in its rule's `using` have."""
    sources = [seen[name][0] for name in rule.using if name in seen]
    values = {"before": sighting.before}
    for source in [*sources, sighting]:
        values |= {name: _readable(name, value) for name, value in source.values.items() if value}
    return values


def _readable(name: str, value: str) -> str:
    """Return the value of a pattern's named group as people write it."""
    # A driver writes 11040 for CUDA 11.4.
    if name == "offered":
        return unpack_cuda(int(value))
    # A library writes 7301 for 7.3.1.
    if name in ("loaded", "compiled") and re.fullmatch(r"\d{4,6}", value):
        return ".".join(map(str, unpack_version(int(value))))
    # These two name libraries.
    if name in ("first", "second"):
        return with_nvidias_spelling(value)
    # PyTorch writes (8, 5, 0).
    return value.replace(",", ".")


def _fit_to_show(finding: Finding) -> Finding:
    """Return the finding with its evidence short and free of secrets."""
    lines = finding.evidence[:MOST_LINES_OF_EVIDENCE]
    return replace(finding, evidence=tuple(_quoted(line) for line in lines))


def _quoted(line: str) -> str:
    # Secrets are hidden before the last cut, since half of one would not be recognised.
    line = without_secrets(line[: 10 * LONGEST_EVIDENCE])
    return line if len(line) <= LONGEST_EVIDENCE else f"{line[:LONGEST_EVIDENCE]}..."
