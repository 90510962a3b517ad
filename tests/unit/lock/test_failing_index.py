"""An index that fails is named with its answer, and nobody's files are blamed for it."""

import json
import signal
from itertools import product

import pytest

from builder.host.http import open_session
from builder.host.network import NetworkSettings
from builder.lock.index import Index
from tests.command import builder, start, wait_until
from tests.index import index_of, tensorflow, wheel
from tests.servers import PASSWORD, Handler, Stalling, serve

HTML = {"Content_Type": "text/html"}
SIGN_IN = b'<html><title>Sign in</title><form action="/in?next=tensorflow"><a href="/help">Help</a></form></html>'
# The answer, and what the error says of it.
ANSWERS = {
    "no login": ((401,), {"WWW_Authenticate": "Basic"}, "answers 401"),
    "forbidden": ((403,), {}, "answers 403"),
    "sign-in page": ((200, SIGN_IN), HTML, "Its title is 'Sign in'"),
    "a proxy's words": ((200, b"Blocked by policy"), HTML, "no list of files"),
    "other JSON": ((200, b'{"error": 1}'), {"Content_Type": "application/vnd.pypi.simple.v1+json"}, "no list of"),
    "long pause": ((429,), {"Retry_After": 3600}, "Retry-After: 3600"),
}
COMMANDS = {"init": ["init", "--force"], "lock": ["lock", "."], "needs": ["needs", "tensorflow==2.8.4"]}


def answering(arguments, headers):
    class Failing(Handler):
        def do_GET(self):
            self.reply(*arguments, **headers)

    return serve(Failing)


@pytest.fixture
def project(tmp_path):
    (tmp_path / "requirements.txt").write_text("tensorflow==2.8.4\ntqdm\n")
    (tmp_path / "image.yaml").write_text("extends: tf-2.8-cuda11.2\npip: [tqdm]\n")
    return tmp_path


def failure(project, command, index, further=""):
    settings = {"PIP_INDEX_URL": index, "PIP_EXTRA_INDEX_URL": further, "UV_CACHE_DIR": project / "uv"}
    result = builder(*COMMANDS[command], "--json", cwd=project, status=3, **settings)
    assert json.loads(result.stdout)["error"]["code"].startswith("download-")
    assert PASSWORD not in result.stdout + result.stderr
    assert not list(project.glob("*.json"))
    return result.stderr


@pytest.mark.parametrize(
    ("answer", "command"),
    [
        *product(ANSWERS, ["init"]),
        *product(["no login", "forbidden", "sign-in page"], ["lock", "needs"]),
        ("long pause", "lock"),
    ],
)
def test_index_and_its_answer_are_named(project, answer, command):
    arguments, headers, said = ANSWERS[answer]
    with answering(arguments, headers) as index:
        error = failure(project, command, f"{index.url_with_login}/simple")
    assert f"the package index {index.url}/simple answers" in error
    assert said in error


def test_further_index_that_refuses_is_not_passed_over(project):
    with index_of(wheel("tqdm", "4.0", {}, tag="py3-none-any")) as main, answering((401,), {}) as private:
        error = failure(project, "lock", f"{main.url}/simple", private.url)
    assert f"{private.url} answers 401" in error
    assert "It got no login" in error


def test_index_without_the_framework_does_not_make_the_project_old(project):
    with index_of() as index:
        error = builder(*COMMANDS["init"], cwd=project, status=3, **index.settings).stderr
    assert "lists no wheel of TensorFlow" in error


@pytest.mark.parametrize("page", [b"", b"<html><body></body></html>", b"<title>Links for some_Name</title>"])
def test_empty_list_is_no_failure(page):
    with answering((200, page), HTML) as server, open_session(NetworkSettings(), "it") as session:
        assert Index(session).files_on(server.url, "some-name") == []


def test_short_pause_is_taken():
    with index_of(tensorflow("2.18.0")) as index:
        answers = [
            (429, {"Retry_After": 1}),
            (503, {"Retry_After": "soon"}),
            (302, {"Location": f"{index.url}/tensorflow"}),
        ]

        class Busy(Handler):
            def do_GET(self):
                status, headers = answers.pop(0)
                self.reply(status, **headers)

        with serve(Busy) as server, open_session(NetworkSettings(), "it") as session:
            assert len(Index(session).files_on(server.url, "tensorflow")) == 1


def test_long_wait_is_shown(monkeypatch, capsys):
    monkeypatch.setattr("builder.support.waiting.SECONDS_IN_SILENCE", 0.05)
    with (
        serve(Stalling) as server,
        open_session(NetworkSettings(), "it", patience=1) as session,
        pytest.raises(OSError, match="timed out"),
    ):
        session.get(server.url)
    assert f"Waiting for {server.address}" in capsys.readouterr().err


@pytest.mark.parametrize("command", COMMANDS)
def test_signal_ends_the_wait_for_a_silent_index(project, command):
    with serve(Stalling) as index:
        process = start(*COMMANDS[command], cwd=project, PIP_INDEX_URL=index.url, PIP_EXTRA_INDEX_URL="")
        wait_until(lambda: index.seen, process)
        process.send_signal(signal.SIGTERM)
        _, stderr = process.communicate(timeout=30)
    assert (process.returncode, stderr.splitlines()[-1]) == (130, "interrupted")
