import io
import json
import re
import subprocess
import sys
import textwrap
import tracemalloc

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from builder.diagnose import reading
from builder.diagnose.causes import causes
from builder.diagnose.explain import explain, explain_failure, explain_text
from builder.diagnose.page import page
from builder.diagnose.rules import rules
from tests.command import ROOT, builder

LOGS = yaml.safe_load((ROOT / "tests/fixtures/logs.yaml").read_text())
each_log = pytest.mark.parametrize("case", LOGS, ids=lambda case: case["cause"])
NOISE = "".join(f"Epoch 3/9 step {step} loss 0.{step} on cuda:0\n" for step in range(3000))


def verdict(findings):
    return [(finding.cause, finding.severity, finding.message) for finding in findings]


@each_log
def test_root_cause_comes_first_with_its_line(case):
    first = explain_text(case["log"])[0]
    assert (first.cause, first.severity) == (case["cause"], "info" if case["cause"] == "none" else "error")
    assert all(words in f"{first.message} {first.fix}" for words in case.get("says", []))
    assert first.evidence
    assert all(line.removesuffix("...") in case["log"] for line in first.evidence)


@each_log
@pytest.mark.parametrize("prefix", ["", "#12 3.456 ", "2024-05-01T10:00:00.1234567Z \x1b[91m", "trainer-1  | "])
def test_prefixes_colours_wrapping_and_encoding_make_no_difference(case, prefix):
    lines, clean = case["log"].splitlines(), verdict(explain_text(case["log"]))
    wrapped = "".join(f"{prefix}{part}\r\n" for line in lines for part in textwrap.wrap(line, 50))
    cut = "\n".join(line[start : start + 61] for line in lines for start in range(0, len(line), 61))
    assert verdict(explain(io.BytesIO(wrapped.encode("utf-16")))) == clean
    assert verdict(explain_text(cut)) == clean


@each_log
def test_message_is_found_deep_in_a_long_log_and_across_a_seam(case, monkeypatch):
    monkeypatch.setattr(reading, "CHUNK", len(NOISE) + 40)
    for before in (NOISE, NOISE * 3):
        assert explain_text(f"{before}{case['log']}\n{NOISE}")[0].cause == case["cause"]


def test_long_log_takes_little_memory_and_gives_one_finding_for_a_cause(tmp_path):
    (tmp_path / "long.log").write_text((NOISE + LOGS[0]["log"] + "\n") * 400)
    tracemalloc.start()
    with (tmp_path / "long.log").open("rb") as log:
        findings = explain(log)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [finding.cause for finding in findings] == ["cuda-library-missing"]
    assert peak < (tmp_path / "long.log").stat().st_size / 1.5


def test_tensorrt_that_nothing_uses_is_no_error():
    log = "Could not load dynamic library 'libnvinfer.so.7'; dlerror: libnvinfer.so.7: cannot open shared object file"
    assert [(each.cause, each.severity) for each in explain_text(log)] == [("tensorrt-missing", "warning")]


@pytest.mark.parametrize(
    "log", ["/usr/bin/ld: cannot find -lcudart", "cuda step 802 of 999", "cuMemcpy failed: CUDA_ERROR_UNKNOWN"]
)
def test_lookalikes_of_the_drivers_messages_are_not_blamed_on_it(log):
    assert not explain_text(log)


@given(st.binary(max_size=200), st.sampled_from(LOGS), st.integers(0, 300))
def test_any_bytes_and_any_cut_message_are_read(data, case, end):
    assert all(each.cause in causes() for each in explain(io.BytesIO(data + case["log"][:end].encode() + data)))


def test_command_reads_standard_input_and_hides_credentials(tmp_path):
    log = "E: Version '1' for 'libcudnn8' was not found at https://me:hunter22@m.invalid/?token=hunter22"
    command = [sys.executable, "-m", "builder", "explain", "--json"]
    result = subprocess.run(command, input=log, text=True, capture_output=True)
    assert (result.returncode, json.loads(result.stdout)["findings"][0]["cause"]) == (1, "apt-version-not-found")
    assert "hunter22" not in result.stdout

    (tmp_path / "other.log").write_text("KeyError: 'label'\n")
    assert "recognises nothing" in builder("explain", tmp_path / "other.log").stdout
    assert "No such file" in builder("explain", tmp_path / "absent.log", status=2).stderr


@pytest.mark.parametrize("cause", ["apt-key-rotated", "base-image-deleted"])
def test_failed_build_speaks_as_explain_does(cause):
    error = str(explain_failure([next(case["log"] for case in LOGS if case["cause"] == cause)]))
    assert error.startswith(causes()[cause].title)
    assert error.endswith(causes()[cause].in_build)


def test_rules_and_checks_name_only_known_causes_and_rules():
    known = {*causes(), *rules(), "any-other"}
    assert {name for rule in rules().values() for name in (rule.cause or "none", *rule.given, *rule.unless)} <= known
    source = "".join(path.read_text() for path in (ROOT / "builder").rglob("*.py"))
    assert set(re.findall(r'\b(?:Failure|Lack|Finding)\(\s*"([^"]+)"', source)) <= set(causes())


def test_troubleshooting_page_is_current():
    assert (ROOT / "docs/reference/troubleshooting.md").read_text() == page()
