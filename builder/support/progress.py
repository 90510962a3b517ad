"""Shows the steps of a build as they run, and keeps all of their output in a log."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from rich.console import Console, Group
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from builder.support.runner_commands import defused
from builder.support.secrets import without_secrets

OUTCOME_COLOURS = {"failed": "red", "absent": "yellow"}


@dataclass
class _RunningStep:
    began: float = field(default_factory=time.monotonic)
    latest_line: str = ""
    spinner: Spinner = field(default_factory=lambda: Spinner("dots"))

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.began


class Progress:
    """A live list on a terminal; elsewhere a plain line when a step begins and when it ends. Steps may overlap."""

    def __init__(self, console: Console, log_path: Path) -> None:
        self._console = console
        self.log_path = log_path
        self._log = log_path.open("ab", buffering=0)
        self._running: dict[str, _RunningStep] = {}
        self._live = Live(console=console, get_renderable=self._running_steps, transient=True, redirect_stdout=False)

    def __enter__(self) -> "Progress":
        if self._console.is_interactive:
            self._live.start(refresh=True)
        return self

    def __exit__(self, *exception: object) -> None:
        if self._live.is_started:
            self._live.stop()
        self._log.close()

    @contextmanager
    def step(self, title: str) -> Iterator[None]:
        self.begin(title)
        try:
            yield
        except Exception:
            self.end(title, "failed")
            raise
        self.end(title)

    def begin(self, title: str) -> None:
        self._running[title] = _RunningStep()
        self._write(f"== {title}")
        if not self._console.is_interactive:
            self._print(Text(f"start   {defused(title)}"))

    def end(self, title: str, outcome: str = "done", seconds: float | None = None) -> None:
        """Show how the step ended, if it is running."""
        step = self._running.pop(title, None)
        if step is None:
            return
        if seconds is None:
            seconds = step.seconds
        colour = OUTCOME_COLOURS.get(outcome, "green")
        self._print(Text.assemble((f"{outcome:8}", colour), defused(title), (f"  {seconds:.1f} s", "dim")))

    def line(self, text: str, title: str | None = None) -> None:
        """Log a line of output, and show it beside the step with this title, or else beside the last to begin."""
        text = without_secrets(text)
        self._write(text)
        titles = list(self._running)
        if not titles or not text.strip():
            return
        step = self._running.get(title or titles[-1])
        if step:
            step.latest_line = text.strip()

    def note(self, text: str) -> None:
        """Log a line, and show it for good."""
        self.line(text)
        self._print(Text.assemble(("note    ", "yellow"), defused(without_secrets(text))))

    def _write(self, line: str) -> None:
        try:
            self._log.write(f"{line}\n".encode(errors="replace"))
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self.log_path)) from None

    def _print(self, text: Text) -> None:
        self._console.print(text, soft_wrap=True)

    def _running_steps(self) -> Group:
        # A copy, since another thread draws.
        steps = dict(self._running)
        for title, step in steps.items():
            text = Text.assemble(f"      {title}", (f"  {step.seconds:.0f} s  {step.latest_line}", "dim"))
            text.truncate(self._console.width - 2, overflow="ellipsis")
            step.spinner.update(text=text)
        return Group(*(step.spinner for step in steps.values()))
