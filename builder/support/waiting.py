"""Shows that a command is still at work while it waits for a server or another program."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

SECONDS_BETWEEN_LINES = 1.5
SECONDS_IN_SILENCE = 10

# When each wait was last spoken of, so that requests that wait side by side speak once.
_last_said: dict[str, float] = {}


@contextmanager
def shown_if_long(what: str) -> Iterator[None]:
    """Say now and then, on standard error, what the block is waiting for. A short wait says nothing."""
    began = time.monotonic()

    def speak() -> None:
        now = time.monotonic()
        if now - _last_said.get(what, began) >= SECONDS_IN_SILENCE / 2:
            _last_said[what] = now
            print(f"Waiting for {what} ({now - began:.0f} s)", file=sys.stderr, flush=True)

    with _every(SECONDS_IN_SILENCE, speak):
        yield


@contextmanager
def _every(seconds: float, action: Callable[[], None]) -> Iterator[None]:
    is_over = threading.Event()

    def repeat() -> None:
        while not is_over.wait(seconds):
            action()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()


class Waiting:
    """Says what is being waited for: beside a spinner on a terminal, and elsewhere in a line now and then."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._title = ""
        self._began = time.monotonic()

    def step(self, title: str) -> None:
        self._title = title
        self._began = time.monotonic()

    def __str__(self) -> str:
        return f"{self._title} ({time.monotonic() - self._began:.0f} s)"

    def __rich__(self) -> Text:
        return Text(str(self))

    @contextmanager
    def shown(self) -> Iterator["Waiting"]:
        if sys.stderr.isatty():
            with Console(stderr=True).status(self):
                yield self
            return
        with _every(SECONDS_BETWEEN_LINES, lambda: self._say(str(self))):
            yield self
