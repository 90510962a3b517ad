"""A report for other programs: JUnit XML, and Markdown for a job's summary on GitHub."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from builder.catalog.report import Report
from builder.cli.report_table import folded

NOT_IN_XML = r"[^\t\n\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]"


def junit(subject: str, report: Report) -> str:
    skipped = sum(check.status == "skipped" for check in report.checks)
    counts = {"tests": len(report.checks), "failures": len(report.failed), "errors": 0, "skipped": skipped}
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", {key: str(count) for key, count in counts.items()}, name="builder")
    properties = SubElement(suite, "properties")
    SubElement(properties, "property", name="subject", value=subject)
    for check in report.checks:
        case = SubElement(suite, "testcase", classname=check.proof, name=check.id)
        if check.status == "passed":
            SubElement(case, "system-out").text = check.detail
        else:
            tag = "failure" if check.status == "failed" else "skipped"
            SubElement(case, tag, message=check.detail, type=check.cause or check.status).text = check.detail
    indent(root)
    return re.sub(NOT_IN_XML, "?", tostring(root, "unicode", xml_declaration=True)) + "\n"


def markdown(subject: str, report: Report) -> str:
    lines = [f"### {_text(subject)}: {report.tally}", ""]
    lines += ["| Proof | Check | Result | Detail |", "| --- | --- | --- | --- |"]
    for check in folded(report.checks):
        result = "**failed**" if check.status == "failed" else check.result
        lines.append(f"| {check.proof} | {_text(check.id)} | {result} | {_text(check.detail)} |")
    return "\n".join(lines) + "\n\n"


def _text(text: str) -> str:
    """Escape the text, since an image's output must not become a link, a tag or a cell."""
    return "<br>".join(re.sub(r"[\\`*_\[\]<>|&~$@]", r"\\\g<0>", line) for line in text.splitlines())
