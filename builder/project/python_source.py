"""Parses a project's Python file, which is never run."""

import ast
import warnings
from pathlib import Path

from builder.support.errors import BadInput
from builder.support.files import read_text


def parse_python(path: Path) -> ast.Module:
    fix = "Correct it, or name a requirements file."
    try:
        with warnings.catch_warnings():
            # Old scripts are full of escapes of which Python warns.
            warnings.simplefilter("ignore")
            return ast.parse(read_text(path))
    except SyntaxError as error:
        raise BadInput(f"{path} is not Python 3: {error.msg}", fix, where=f"{path}:{error.lineno or 1}") from None
    except (ValueError, RecursionError, MemoryError):
        raise BadInput(f"{path} is not Python, or is nested too deeply", fix) from None
