"""How a command ends that has no result, or only a part of one."""

import errno
import re
from unittest.mock import Mock

import pytest

from builder.diagnose.causes import causes
from builder.support.errors import BadInput, StepFailed, Unavailable
from tests.command import ROOT, TF28, copy_of

BAD_SPECS = ["kind: Pod\n", "frameworks: {torch: x}\n"]


def write_bad_spec(folder, text):
    (folder / "images/bad").mkdir(parents=True)
    (folder / "images/bad/image.yaml").write_text(text)


@pytest.mark.parametrize(
    ("arguments", "status", "code"),
    [
        (["show", "no-such-image"], 2, "unknown-image"),
        (["show", "bad"], 2, "bad-spec"),
        (["matrix", "bad"], 2, "bad-spec"),
        (["build", "--no-such-option"], 2, "usage"),
        (["build", TF28, "--repository", "Mine:latest"], 2, "bad-input"),
        (["list", "--gpu", "12.4"], 2, "bad-input"),
        (["test", TF28], 3, "docker-missing"),
    ],
)
def test_error_is_json_too_and_all_else_stays(cli, tmp_path, arguments, status, code):
    write_bad_spec(tmp_path, BAD_SPECS[0])
    plain, as_json = cli(*arguments, status=status), cli(*arguments, "--json", status=status)
    assert (plain.stdout, plain.stderr) == ("", as_json.stderr)
    error = as_json.json["error"]
    assert (error["code"], error["summary"] in plain.stderr, bool(error["fix"])) == (code, True, True)


@pytest.mark.parametrize(
    ("raised", "status", "code"),
    [(KeyboardInterrupt(), 130, "interrupted"), (OSError(errno.ENOSPC, "full", "a"), 3, "disk-full")],
)
def test_what_python_raises_is_json_too(cli, monkeypatch, raised, status, code):
    monkeypatch.setattr("builder.cli.show.show", Mock(side_effect=raised))
    assert cli("show", TF28, "--json", status=status).code == code


def test_error_has_one_form_and_no_secret(cli, monkeypatch):
    error = StepFailed("what", "Do this.", where="image.yaml:4", details=["https://me:hunter2@host/a\nwhy"])
    error.log = "build.log"
    monkeypatch.setattr("builder.cli.show.show", Mock(side_effect=error))
    printed = cli("show", TF28, "--json", status=1)
    lines = ["error: what", "image.yaml:4", "https://***@host/a", "why", "Do this.", "Full log: build.log\n"]
    assert printed.stderr == "\n  ".join(lines)
    assert "hunter2" not in printed.stdout


def test_error_after_a_result_adds_no_second_json_value(cli, tmp_path):
    (copy_of(TF28, tmp_path / "mine") / "image.portable.report.json").unlink()
    assert cli("report", "mine", "--check", "--json", status=1).json == []


def test_json_option_of_the_users_own_program_is_not_ours(cli):
    assert not cli("run", "no-such-image", "--", "train", "--json", status=2).stdout


@pytest.mark.parametrize("text", BAD_SPECS)
def test_list_shows_the_sound_images_and_then_the_bad_spec(cli, tmp_path, text):
    sound = cli("list").stdout
    write_bad_spec(tmp_path, text)
    printed = cli("list", status=2)
    assert (printed.stdout, "images/bad/image.yaml:1" in printed.stderr) == (sound, True)
    answer = cli("list", "--json", status=2)
    assert (answer.code, len(answer.json["images"])) == ("bad-spec", len(sound.splitlines()) - 1)


def test_unknown_capability_gets_a_warning(cli):
    assert "warning" in cli("list", TF28, "--gpu", "99.9").stderr
    assert not cli("list", TF28, "--gpu", "12.0").stderr


def test_every_code_is_a_cause_or_is_in_the_manual():
    source = "".join(path.read_text() for path in ROOT.glob("builder/**/*.py"))
    used = {BadInput.code, StepFailed.code, Unavailable.code, *re.findall(r'\bcode="([\w-]+)"', source)}
    documented = re.findall(r"^\| `([a-z-]+)` \|", (ROOT / "docs/commands.md").read_text(), re.MULTILINE)
    assert used - set(causes()) - set(documented) == set()
