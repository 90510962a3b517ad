import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from builder.support.process import Output, follow, run, tethered

# The program has a silent child of its own, which holds the pipe `alive` open.
OWNER = """
import os, sys
from builder.support.process import tethered
with tethered(["sh", "-c", 'sleep 600 >"$0" & echo started; wait', sys.argv[1]]) as process:
    for line in process.stdout:
        print(line.decode(), flush=True)
"""


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_silent_program_and_its_child_end_with_their_owner(tmp_path, ending):
    alive = tmp_path / "alive"
    os.mkfifo(alive)
    with (
        subprocess.Popen([sys.executable, "-c", OWNER, alive], stdout=subprocess.PIPE) as owner,
        alive.open() as pipe,
    ):
        assert owner.stdout.readline() == b"started\n"
        owner.send_signal(ending)
        subprocess.run(["cat"], stdin=pipe, timeout=30, check=True)


def test_program_is_waited_for_or_else_stopped():
    with tethered(["sh", "-c", "exec >&- 2>&-; sleep 0.2; exit 5"]) as process:
        assert process.stdout.read() == b""
    assert process.returncode == 5
    with pytest.raises(LookupError), tethered(["sleep", "600"]) as process:
        raise LookupError
    assert process.returncode == -signal.SIGTERM


def test_run_gives_the_status_and_each_stream_apart(tmp_path):
    script = 'cat; pwd -P; echo "$WORD" >&2; exit 3'
    output = run(["sh", "-c", script], {"WORD": "oops", "PATH": os.environ["PATH"]}, tmp_path, stdin=b"given\n")
    assert output == Output(3, f"given\n{tmp_path.resolve()}\n".encode(), b"oops\n")


def test_run_passes_more_than_a_pipe_holds():
    data = bytes(range(256)) * 4096
    assert run(["cat"], stdin=data, timeout=30).stdout == data


def test_missing_program_is_the_callers_to_explain(tmp_path):
    with pytest.raises(FileNotFoundError):
        run([tmp_path / "missing"])


def test_timeout_ends_a_program_that_ignores_signals_and_its_child(tmp_path):
    alive = tmp_path / "alive"
    os.mkfifo(alive)
    with os.fdopen(os.open(alive, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        script = '(echo started; exec sleep 600) >"$0" & trap "" TERM; exec sleep 600'
        with pytest.raises(subprocess.TimeoutExpired):
            run(["sh", "-c", script, alive], timeout=1)
        os.set_blocking(pipe.fileno(), True)
        assert subprocess.run(["cat"], stdin=pipe, capture_output=True, timeout=30).stdout == b"started\n"


def test_follow_gives_the_lines_of_both_streams_and_of_progress_bars():
    lines = []
    script = r"cat; echo out; echo err >&2; printf '1%%\r2%% \r\n\377last'; exit 4"
    assert follow(["sh", "-c", script], lines.append) == 4
    assert lines == ["out", "err", "1%", "2%", "\ufffdlast"]


def test_follow_gives_a_line_while_the_program_runs_and_stops_it_on_an_error():
    def stop_at(line):
        raise LookupError(int(line))

    with pytest.raises(LookupError) as error:
        follow(["sh", "-c", "echo $$; exec sleep 600"], stop_at)
    (pid,) = error.value.args
    assert not Path("/proc", str(pid)).exists()


@pytest.mark.parametrize("may_prompt", [True, False])
def test_only_a_program_that_may_prompt_stays_in_the_terminals_session(may_prompt):
    output = run([sys.executable, "-IS", "-c", "import os; print(os.getsid(0))"], may_prompt=may_prompt)
    assert (int(output.stdout) == os.getsid(0)) == may_prompt


def test_program_that_may_prompt_is_stopped_too():
    with pytest.raises(LookupError), tethered(["sleep", "600"], may_prompt=True) as process:
        raise LookupError
    assert process.returncode == -signal.SIGTERM
