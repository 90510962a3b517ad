"""What today's code shows of each topic, in the form of the files in pinned/."""

import re
from functools import cache
from pathlib import Path

from tests.contract.runs import BUILD_SETTINGS
from tests.contract.shapes import shape_of, walk

# The command, and the path in its JSON.
VOCABULARIES = {
    "check status": ("test", ".checks[].status"),
    "check proof": ("test", ".checks[].proof"),
    "runs": ("list", "[].fit.runs"),
    "pin status": ("lock --verify", "[].pins[].status"),
    "pin kind": ("lock --verify", "[].pins[].kind"),
    "link name": ("doctor", ".links[].name"),
    "link status": ("doctor", ".links[].status"),
    "severity": ("doctor", ".findings[].severity"),
    "pruned kind": ("prune", ".removed[].kind"),
    "check in a sweep report": ("report", "[].checks[].id"),
}


def options(runs):
    return runs.bench.inside("options")


def plugin(runs):
    return runs.bench.inside("plugin_options")


def variables(runs):
    """Say where each variable is at work. The rest are among the options, or in test_surface.py."""
    assert runs.builds
    carried = "\n".join(runs.build_arguments.values())
    workflows = "".join(path.read_text() for path in checkout(runs).glob(".github/workflows/*.yml"))
    folder = runs.bench.folder()
    runs.bench.run(folder, "render", runs.workshop / "images/small", "--output", "context")
    scripts = "".join(path.read_text() for path in folder.glob("context/**/*") if path.is_file())
    return {
        "reach the build": [name for name, value in BUILD_SETTINGS.items() if f"{name}={value}" in carried],
        "read by the build's scripts": [name for name in [*BUILD_SETTINGS, "BUILDER_CA"] if f"{{{name}:" in scripts],
        "read by the workflows": re.findall(r"vars\.(BUILDER_\w+)", workflows),
    }


def shapes(runs):
    return {command: shape_of(values) for command, values in runs.printed.items()}


def checks(runs):
    return {
        image: [f"{check['id']} ({check['proof']})" for check in report["checks"]]
        for image, report in runs.reports.items()
    }


def causes(runs):
    # Some arise only on broken hardware. This page is written from the table that has them all.
    (path,) = checkout(runs).glob("docs/**/troubleshooting.md")
    page = path.read_text()
    found = {"documented": re.findall(r"^## ([a-z-]+)$", page, re.MULTILINE)}
    for name, answer in runs.explanations.items():
        if any(finding["cause"] == name for finding in answer["findings"]):
            found.setdefault("found in its log", []).append(name)
    return found


def values(runs):
    return {
        name: [part for value in runs.printed[command] for path, part in walk(value) if path == wanted]
        for name, (command, wanted) in VOCABULARIES.items()
    }


def labels(runs):
    return {name: [f"{key}={value}" for key, value in found.items()] for name, found in runs.labels.items()}


@cache
def checkout(runs):
    return Path(runs.bench.inside("checkout"))


TOPICS = {each.__name__: each for each in (options, plugin, variables, shapes, checks, causes, values, labels)}
