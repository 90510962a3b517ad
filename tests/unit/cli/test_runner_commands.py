"""Nothing that builder quotes becomes a command to a CI job's runner."""

import json
import re

import click
from hypothesis import given
from hypothesis import strategies as st

from builder.support.runner_commands import defused, defused_json
from tests.command import builder

PIECES = [":", "::", "error", "#", "##[", "[", " ", "\t", "\n", "\r", "\xa0", "\u200b", "\x1b[0m", "\x1b", "[0m"]
texts = st.lists(st.sampled_from(PIECES)).map("".join)


def commands_in(output):
    """As actions/runner finds them, in what a pipe gets."""
    lines = re.split(r"[\r\n]", click.unstyle(output).replace("\u200b", ""))
    return [line for line in lines if line.lstrip().startswith("::") or "##[" in line]


@given(texts)
def test_no_text_stays_a_command(text):
    assert not commands_in(defused(text))


@given(texts)
def test_json_keeps_its_value(text):
    printed = defused_json(json.dumps({"detail": text}, indent=2))
    assert not commands_in(printed)
    assert json.loads(printed) == {"detail": text}


def test_other_text_keeps_its_colons_and_colours():
    text = f"{click.style('error:', 'red')} no c10::Error::what on [::1] ## so"
    assert defused(text) == text


def test_log_and_dockerfile_are_quoted_as_text(tmp_path):
    (tmp_path / "log").write_text("::stop-commands::a libGL.so.1: cannot open shared object file ##[error]")
    (tmp_path / "Dockerfile").write_text("FROM nvidia/cuda:12.4.1-base-ubuntu22.04\nENV CUDA_VISIBLE_DEVICES=##[a]\n")
    for form in ([], ["--json"]):
        explained = builder("explain", "log", *form, cwd=tmp_path, status=1).stdout
        assert "stop-commands" in explained
        linted = builder("lint", "--offline", *form, cwd=tmp_path, status=1, GITHUB_ACTIONS="").stdout
        assert "gpu-hidden" in linted
        assert not commands_in(explained + linted)
