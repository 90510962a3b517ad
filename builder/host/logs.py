"""The logs of builds, pushes and pulls."""

import os
import time
from collections.abc import Callable

from rich.console import Console

from builder.host.folders import log_folder
from builder.support.progress import Progress
from builder.support.secrets import without_secrets


def open_progress(name: str, redact: Callable[[str], str] = without_secrets) -> Progress:
    """On standard error, with a new log in the user's folder."""
    log = log_folder() / f"{name}-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.log"
    return Progress(Console(stderr=True, highlight=False), log, redact)
