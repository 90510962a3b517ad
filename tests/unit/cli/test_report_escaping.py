from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from builder.catalog.report import Check, Report
from builder.cli import report_files


@given(st.text())
def test_any_output_of_an_image_stays_text_in_a_report(text):
    report = Report(None, "python", {}, None, (), (Check("framework", "failed", text, "loads"),))
    assert ElementTree.fromstring(report_files.junit(text, report)).find("*/testcase/failure") is not None
    row = report_files.markdown("image", report).split("\n")[4]
    assert row.replace("\\\\", "").replace("\\|", "").count("|") == 5
    assert "<" not in row.replace("<br>", "").replace("\\<", "")
