"""One module for each goal of a user. A workflow orders the steps, writes the project's files and returns values."""

from collections.abc import Callable

Say = Callable[[str], None]
"""Tells the user what is going on. A workflow prints no result itself."""
