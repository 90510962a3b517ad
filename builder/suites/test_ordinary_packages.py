"""The compiled packages that have nothing to do with the GPU, such as OpenCV."""

import re

import pytest

from builder.diagnose.explain import explain_text
from builder.diagnose.system_libraries import apt_packages_for
from builder.probes.stand_ins import LACKS_LIBRARY
from builder.suites.inspection import Inspection
from builder.suites.ordinary_packages import Loading
from builder.suites.plugin import Note
from builder.suites.probing import last_words
from builder.suites.test_extensions import FOR_WANT_OF_A_GPU
from builder.suites.verdicts import Failure, skip
from builder.support.words import plural, some_of

# The first is the probe's own alarm. A package for a later CPU ends with the second.
DEATHS_THAT_PROVE_NOTHING = ("SIGALRM", "SIGILL")
MOST_PACKAGES_QUOTED = 5


@pytest.mark.check("imports", "loads")
def test_other_compiled_packages_load(inspection: Inspection, note: Note) -> None:
    added = inspection.pins.words("added")
    loadings = inspection.load_ordinary_packages()
    failed = sorted((each for each in loadings if each.log is not None), key=lambda each: each.name not in added)
    faults = [(each, fault) for each in failed if (fault := _fault_of(each, is_added=each.name in added))]
    if faults:
        first, (cause, _) = faults[0]
        lines = [f"{each} does not import: {said}" for each, (_, said) in faults[:MOST_PACKAGES_QUOTED]]
        if rest := faults[MOST_PACKAGES_QUOTED:]:
            lines.append(f"Nor do {some_of(each.name for each, _ in rest)}.")
        if first.name in added:
            raise Failure(cause, "\n".join(lines))
        raise inspection.options.warning(cause, "\n".join(lines))
    if failed:
        names = some_of(each.name for each in failed)
        skip(f"unknown: {names} may import only with a GPU, a network or a setting. Here: {_said_by(failed[0])}")
    note(f"no fault in {plural(len(loadings), 'other compiled package')}")


def _fault_of(loading: Loading, is_added: bool) -> tuple[str, str] | None:
    """Return the cause and the message, or None if it may load on the GPU host."""
    log, said = str(loading.log), _said_by(loading)
    if loading.death in DEATHS_THAT_PROVE_NOTHING or re.search(FOR_WANT_OF_A_GPU, said):
        return None
    lacking = LACKS_LIBRARY.search(said)
    if is_added and lacking and (packages := apt_packages_for(lacking[1].partition(".so")[0])):
        return "system-library-missing", f"{said} Add {', '.join(packages)} to `apt` in the spec."
    for finding in explain_text(log):
        if finding.severity == "error":
            return finding.cause, f"{said} {finding.fix}"
    if lacking:
        return "system-library-missing", f"{said} Install the package that has it. `apt-file search NAME` finds that."
    if loading.is_of_loading or loading.death:
        return "extension-import-failed", f"{said} Add what it lacks, or install it again."
    return None


def _said_by(loading: Loading) -> str:
    lines = last_words(str(loading.log))
    if loading.death:
        lines.insert(0, f"it ends with {loading.death}")
    return " ".join(lines).rstrip(".") + "."
