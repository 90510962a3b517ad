"""Where builder keeps things for this user."""

from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """Return the folder for what can be made again."""
    return platformdirs.user_cache_path("builder", appauthor=False)


def data_folder() -> Path:
    """Return the folder for locks and reports that cannot lie beside their spec."""
    return platformdirs.user_data_path("builder", appauthor=False)


def state_folder() -> Path:
    """Return the folder for what this machine remembers of images."""
    return platformdirs.user_state_path("builder", appauthor=False)


def log_folder() -> Path:
    """Return the folder for logs, making it if need be."""
    return platformdirs.user_log_path("builder", appauthor=False, ensure_exists=True)
