"""The framework's own verdict, with no GPU."""

import re

import pytest

from builder.suites.plugin import Note
from builder.suites.probing import last_words
from builder.suites.target import Target
from builder.suites.workload import assert_computes
from builder.versions import agree


@pytest.mark.check("framework", "loads")
def test_framework_imports_and_computes(target: Target, note: Note) -> None:
    framework = target.installed.framework
    version, _ = assert_computes(target.prober, framework, "CPU")
    python = target.prober.ask("installed", "python_version").value
    for title, found, key in [
        (framework.title, version, f"framework.{target.installed.key}"),
        ("Python", python, "python"),
    ]:
        pinned = target.pins.get(key)
        assert not pinned or agree(found, pinned), f"{title} is {found}, but the image pins {pinned}"
    note(f"{framework.title} {version} on Python {python} computes on the CPU")


@pytest.mark.check("rehearsal", "rehearsal")
def test_framework_registers_the_stand_in_gpu(target: Target, note: Note) -> None:
    framework = target.installed.framework
    answer = target.prober.ask(framework.probe, "rehearse")
    unloaded = dict.fromkeys(re.findall(r"Could not load dynamic library '([^']+)'", answer.log))
    blamed = [name for name in unloaded if name not in target.needs.tensorrt_libraries]
    reason = f"it cannot load {', '.join(blamed)}" if blamed else "\n".join(last_words(answer.log))
    assert len(answer.value) == 1, f"{framework.title} would use no GPU: {reason}"
    note(f"{framework.title} {target.installed.version} registers the GPU of a stand-in driver")
