"""`builder test`: runs the checks on an image or an environment."""

from builder.catalog.report import Report
from builder.suites.inspection import CheckOptions, inspect
from builder.suites.listing import Listing, list_libraries
from builder.suites.runner import run_suites
from builder.suites.targets import InImage
from builder.workflows import Say, records
from builder.workflows.targets import TargetRequest, open_target

# The command line gets CheckOptions from here, as it may not import the suites.
__all__ = ["CheckOptions", "check", "libraries_of"]


def check(request: TargetRequest, options: CheckOptions, say: Say) -> tuple[str, Report]:
    """Return the name of what was checked, and the report. That of an image is remembered for `build` and `push`."""
    with open_target(request) as (name, target):
        say(f"Checking {name}")
        report = run_suites(target, options)
    # With other variables than its own, an image may pass or fail where it otherwise would not.
    if isinstance(target, InImage) and not request.variables:
        records.remember(report)
    return name, report


def libraries_of(request: TargetRequest, options: CheckOptions) -> Listing:
    """Return every library that the target's frameworks load at run time."""
    with open_target(request) as (_, target), inspect(target, options) as inspection:
        return list_libraries(inspection)
