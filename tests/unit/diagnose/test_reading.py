"""A log's size, encoding and decoration make no difference to its findings."""

import codecs
import io
import textwrap
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.diagnose import reading
from builder.diagnose.causes import causes
from builder.diagnose.explain import explain, explain_text
from builder.diagnose.rules import compiled, rules, sieve
from tests.unit.diagnose.logs import LOGS, each_log

VLLM_PREFIX = "(EngineCore_DP0 pid=71) ERROR 01-05 12:00:01 [core.py:842] "
PREFIXES = ["", "#12 3.456 ", "2024-05-01T10:00:00.1234567Z \x1b[91m", "trainer-1  | ", VLLM_PREFIX]
# Longer than the overlap of two chunks.
NOISE = "".join(f"Epoch 3/9 step {step} loss 0.{step} on cuda:0\n" for step in range(150))
MESSAGE = "RuntimeError: CUDA out of memory in café №1"


def verdict(findings):
    return [(finding.cause, finding.severity, finding.message) for finding in findings]


def evidence(data):
    return [finding.evidence for finding in explain(io.BytesIO(data))]


@each_log
def test_prefixes_colours_and_wrapping_make_no_difference(case):
    lines = case["log"].splitlines()
    clean = verdict(explain_text(case["log"]))
    for prefix in PREFIXES:
        wrapped = "".join(f"{prefix}{part}\r\n" for line in lines for part in textwrap.wrap(line, 50))
        assert verdict(explain(io.BytesIO(wrapped.encode("utf-16")))) == clean, prefix
    cut = "\n".join(line[start : start + 61] for line in lines for start in range(0, len(line), 61))
    assert verdict(explain_text(cut)) == clean


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_every_utf_is_read_with_a_bom_and_its_ascii_without_one(encoding):
    assert evidence(f"\ufeff{MESSAGE}".encode(encoding)) == [(MESSAGE,)]
    assert evidence("ptxas too old".encode(encoding)) == [("ptxas too old",)]


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(codecs.BOM_UTF16_BE + MESSAGE.encode("utf-16-be"), id="big-endian BOM"),
        pytest.param(f"{'训练开始' * 9}\n{MESSAGE}".encode("utf-16"), id="Chinese in UTF-16"),
        pytest.param(f"{'训练开始' * 9}\n{MESSAGE}".encode(), id="Chinese in UTF-8"),
        pytest.param(f"{'=' * 80}\n{MESSAGE}".encode(), id="a rule of signs"),
        pytest.param(b"\xe9t\xe9\n" + MESSAGE.encode() + b"\n\xff", id="stray bytes"),
        pytest.param(b"abcd\0\n" + MESSAGE.encode(), id="a stray NUL"),
        pytest.param(f"{MESSAGE}\n".encode() + NOISE.encode("utf-16"), id="UTF-16 appended"),
    ],
)
def test_odd_bytes_do_not_garble_the_message(data):
    assert evidence(data) == [(MESSAGE,)]


@pytest.mark.parametrize("header", [b"run 1\n", b"run 12\n"])
def test_message_in_appended_utf_16_is_found(header):
    log = io.BytesIO(header + MESSAGE.encode("utf-16"))
    assert [finding.cause for finding in explain(log)] == ["out-of-memory"]


@pytest.mark.parametrize("data", [b"", b"a", b"\0", b"\xff", codecs.BOM_UTF16_LE, codecs.BOM_UTF32_BE])
def test_log_of_a_few_bytes_has_no_finding(data):
    assert evidence(data) == []


@given(st.binary(max_size=200), st.sampled_from(LOGS), st.integers(0, 300))
def test_any_bytes_and_any_cut_message_are_read(data, case, end):
    assert all(each.cause in causes() for each in explain(io.BytesIO(data + case["log"][:end].encode() + data)))


@each_log
def test_message_is_found_deep_in_a_long_log_and_across_a_seam(case, monkeypatch):
    monkeypatch.setattr(reading, "CHUNK", len(NOISE) + 40)
    for before in (NOISE, NOISE * 3):
        assert explain_text(f"{before}{case['log']}\n{NOISE}")[0].cause == case["cause"]


def test_long_log_takes_little_memory_and_gives_one_finding_for_a_cause(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "CHUNK", 1 << 15)
    path = tmp_path / "long.log"
    path.write_text(f"{NOISE}{LOGS[0]['log']}\n" * 400)
    # The rules and the catalog are loaded once, and are not what is measured.
    explain_text(LOGS[0]["log"])
    tracemalloc.start()
    with path.open("rb") as log:
        findings = explain(log)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert [finding.cause for finding in findings] == ["cuda-library-missing"]
    assert peak < path.stat().st_size / 2


@each_log
@pytest.mark.parametrize("other_writing", ["", "\u8bad\u7ec3"])
def test_sieve_keeps_every_pattern_that_matches(case, other_writing):
    text = reading.Passage(f"{other_writing}\n{case['log']}".splitlines()).text
    patterns = [compiled(pattern) for rule in rules().values() for pattern in rule.patterns]
    candidates = sieve().candidates(text)
    assert {pattern for pattern in patterns if pattern.search(text)} <= candidates
    assert len(candidates) < len(patterns) / 10
