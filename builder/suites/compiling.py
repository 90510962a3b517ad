"""Tries the C compiler as Triton and torch.compile use it."""

from builder.suites.probing import Prober

EXTENSION = "#include <Python.h>\nint added(void) { return PY_MAJOR_VERSION; }\n"
LANGUAGES = {"gcc": "c", "g++": "c++"}
QUOTED_WIDTH = 200


def why_no_extension_builds(prober: Prober, compiler: str) -> str | None:
    """Build a Python extension, and return what goes wrong."""
    headers = prober.ask("installed", "interpreter").value["headers"]
    command = 'printf %%s %s | %s -x %s -shared -fPIC -I %s -o "$(mktemp)" -'
    result = prober.host.run(command, EXTENSION, compiler, LANGUAGES[compiler], headers)
    if result.succeeded:
        return None
    return first_line(result.stderr) or f"status {result.rc}"


def first_line(output: str) -> str:
    lines = output.splitlines()
    return lines[0][:QUOTED_WIDTH] if lines else ""
