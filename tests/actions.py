"""Plays the `run` steps of a workflow or of the action."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path


def path_with_builder():
    return {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def play(steps, folder, expressions, **variables):
    """Gives the outputs, or raises at the first failure. Only steps that are about builder run here."""
    outputs = folder.parent / "outputs"
    outputs.write_text("")
    files = {"GITHUB_OUTPUT": outputs, "GITHUB_STEP_SUMMARY": folder.parent / "summary.md"}
    for step in steps:
        if "builder" in step.get("run", ""):
            own = {
                name: re.sub(r"\$\{\{ (.*?) \}\}", lambda m: expressions[m[1]], v) for name, v in step["env"].items()
            }
            environment = {
                name: str(value) for name, value in (os.environ | path_with_builder() | files | own | variables).items()
            }
            subprocess.run(["bash", "-eo", "pipefail", "-c", step["run"]], cwd=folder, env=environment, check=True)
    return {
        name: json.loads(value) for name, value in (line.split("=", 1) for line in outputs.read_text().splitlines())
    }
