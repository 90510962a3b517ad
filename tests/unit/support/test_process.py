import os
import signal
import subprocess
import sys

import pytest

from builder.support.process import tethered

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
    os.mkfifo(alive := tmp_path / "alive")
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
