"""Puts pydantic's errors into words."""

import difflib

from pydantic import BaseModel
from pydantic_core import ErrorDetails

from builder.support.fields import is_later_format


def root_cause(errors: list[ErrorDetails]) -> ErrorDetails:
    """Return the error that may have caused the others."""
    # A later format may have other keys.
    for error in errors:
        if is_later_format(error):
            return error
    # A misspelt key also makes the right one missing.
    for error in errors:
        if error["type"] == "extra_forbidden":
            return error
    return errors[0]


def summary_and_fix(error: ErrorDetails, model: type[BaseModel]) -> tuple[str, str]:
    """Return the summary and the fix for one of pydantic's errors."""
    key = [str(part) for part in error["loc"] if part != "[key]"]
    fields = {info.alias or name: info for name, info in model.model_fields.items()}
    known_keys = f"The keys are {', '.join(fields)}."
    if not key:
        return "expected `key: value` lines", known_keys
    name = key[-1]
    if error["type"] == "extra_forbidden" and len(key) > 1 and fields[key[0]].description:
        return f"unknown key {name[:60]!r} under {key[0]}", str(fields[key[0]].description)
    if error["type"] == "extra_forbidden":
        similar = difflib.get_close_matches(name, fields, n=1)
        fix = f"Did you mean {similar[0]}?" if similar else f"Remove it. {known_keys}"
        return f"unknown key {name[:60]!r}", fix
    fix = fields[key[0]].description or f"{error['msg']}."
    if error["type"] == "missing":
        return f"{name} is missing", fix
    if error["type"] == "value_error":
        return str(error["ctx"]["error"]), fix
    # repr escapes control characters.
    dotted_key = repr(".".join(key)[:80]).replace("'", "")
    return f"wrong value for {dotted_key}", fix
