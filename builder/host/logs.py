"""The logs of builds, pushes and pulls."""

import os
import time

from rich.console import Console

from builder.host.folders import log_folder
from builder.support.progress import Progress


def open_progress(name: str) -> Progress:
    """Return a display of progress on standard error, with a new log in the user's folder."""
    log = log_folder() / f"{name}-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.log"
    return Progress(Console(stderr=True, highlight=False), log)
