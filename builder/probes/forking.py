"""Runs steps in copies of this process, so that one which aborts ends no other, and a framework is imported once."""

import json
import os
import signal
import tempfile
import traceback
from typing import Any, Callable, Dict, List, Tuple

Result = Dict[str, Any]
Step = Callable[[], Result]
KEPT_OUTPUT = 4000


def run_apart(first: List[Step], steps: List[Step]) -> Tuple[List[Result], List[Result]]:
    """Return the results of `first`, with which every process begins, and of the steps that follow.

    One that ends its process gets `death` and `log`, but only if it does so with no other step before it: two builds
    of one library often cannot share a process. If one of `first` ends it, the steps have no results.
    """
    results: List[Result] = []
    while True:
        done, death = _run_in_child(first + steps[len(results) :])
        if len(done) < len(first):
            return [*done, death], results
        results += done[len(first) :]
        if len(done) == len(first) and len(results) < len(steps):
            results.append(death)
        if len(results) == len(steps):
            return done[: len(first)], results


def _run_in_child(steps: List[Step]) -> Tuple[List[Result], Result]:
    """Return the results of the steps that finished, and how the process ended."""
    with tempfile.TemporaryFile() as answers, tempfile.TemporaryFile() as output:
        child = os.fork()
        if not child:
            try:
                for descriptor in (1, 2):
                    os.dup2(output.fileno(), descriptor)
                for step in steps:
                    os.write(answers.fileno(), json.dumps(step()).encode() + b"\n")
            except BaseException:
                traceback.print_exc()
            finally:
                os._exit(0)
        _, status = os.waitpid(child, 0)
        answers.seek(0)
        output.seek(max(output.seek(0, os.SEEK_END) - KEPT_OUTPUT, 0))
        death = {"death": _ending(status), "log": output.read().decode(errors="replace")}
        return [json.loads(line.decode()) for line in answers], death


def _ending(status: int) -> str:
    if os.WIFSIGNALED(status):
        return signal.Signals(os.WTERMSIG(status)).name
    return "status {}".format(os.WEXITSTATUS(status))
