import os
import resource

from builder.probes.forking import run_apart

seen = []


def abort():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.write(2, b"last words")
    os.kill(os.getpid(), 9)


def only_once():
    seen.append(True)
    return abort() if len(seen) > 1 else {"done": True}


def test_step_that_ends_its_process_is_blamed_and_the_rest_go_on():
    first, results = run_apart([lambda: {"first": True}], [dict, abort, lambda: {"last": True}])
    assert first == [{"first": True}]
    assert results == [{}, {"death": "SIGKILL", "log": "last words"}, {"last": True}]


def test_steps_that_only_cannot_share_a_process_are_not_blamed():
    assert run_apart([], [only_once, only_once, only_once]) == ([], [{"done": True}] * 3)


def test_death_before_the_steps_leaves_them_without_results():
    assert run_apart([abort], [dict]) == ([{"death": "SIGKILL", "log": "last words"}], [])
