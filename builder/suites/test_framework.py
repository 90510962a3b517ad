"""The framework's own verdict, with no GPU."""

import re

import pytest

from builder.suites.plugin import Note
from builder.suites.probing import last_words
from builder.suites.target import Target
from builder.suites.workload import assert_computes
from builder.versions import agree, release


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


@pytest.mark.check("backend", "loads", when=lambda target: target.needs.own_cuda)
def test_framework_loads_its_gpu_code(target: Target, note: Note) -> None:
    title, recorded = target.installed.framework.title, release(target.needs.cudnn)[0]
    found = target.backend["cudnn"]
    assert found == recorded, f"{title} has cuDNN {found}, but builder read {recorded} from its files"
    note(f"{title} loads {target.backend['found']}")


@pytest.mark.check("own-cuda", "loads", when=lambda target: target.needs.own_cuda)
def test_the_libraries_in_use_are_the_wheels_own(target: Target, note: Note) -> None:
    opened = [target.load(library).get("path") for library in target.libraries if library.is_soname]
    paths = sorted({*target.backend["in_use"], *filter(None, opened)})
    others = [path for path in paths if not path.startswith(f"{target.installed.root}/")]
    if others and not target.pins.ours:
        pytest.skip(f"it uses {others[0]}, not a wheel's copy")
    assert not others, f"{others[0]} is loaded in place of the wheel's copy. Take its folder off LD_LIBRARY_PATH."
    note(f"all {len(paths)} of NVIDIA's libraries in use come from the wheels")


@pytest.mark.check("rehearsal", "rehearsal")
def test_framework_registers_the_stand_in_gpu(target: Target, note: Note) -> None:
    framework = target.installed.framework
    if framework.why_no_rehearsal:
        pytest.skip(framework.why_no_rehearsal)
    answer = target.prober.ask(framework.probe, "rehearse")
    unloaded = dict.fromkeys(re.findall(r"Could not load dynamic library '([^']+)'", answer.log))
    unloaded = unloaded or dict.fromkeys(re.findall(r"(lib\S+): cannot open shared object", answer.log))
    blamed = [name for name in unloaded if name not in target.needs.tensorrt_libraries]
    reason = f"it cannot load {', '.join(blamed)}" if blamed else "\n".join(last_words(answer.log))
    assert len(answer.value) == 1, f"{framework.title} would use no GPU: {reason}"
    note(f"{framework.title} {target.installed.version} {framework.rehearsal_shows}")
