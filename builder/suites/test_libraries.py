"""Every library is opened by the name that its caller uses, and is asked what it is."""

import pytest

from builder.suites.libraries import Library, cudnn_of
from builder.suites.plugin import Note
from builder.suites.target import Target
from builder.versions import agree, cudnn_serves, release, tensorrt_serves


@pytest.mark.check("library", "loads")
def test_library_loads_and_is_the_pinned_version(target: Target, library: Library, note: Note) -> None:
    if target.is_absent(library) and not library.essential and not target.pins.ours:
        pytest.skip(f"{library.name} is not installed; most work does without it")
    found = target.load(library)
    assert not target.is_absent(library), (
        f"{library.name} is not on the loader's path. Install it, or add its folder to ld.so.conf and run ldconfig."
    )
    assert "error" not in found, f"{library.name} does not load: {found['error']}"
    if library.is_soname:
        assert found["soname"] in (library.name, library.plain_name), (
            f"{found['path']} is really {found['soname']}. Install the real {library.name}, not a link to another."
        )
    version, pinned = found["version"], target.pins.library(library.stem)
    if version and pinned:
        assert agree(version, pinned), f"{found['path']} is version {version}, but the image pins {pinned}"
    note(f"{version or 'loads'} from {found['path']}")


@pytest.mark.check("cudnn", "loads", when=lambda target: cudnn_of(target.needs))
def test_cudnn_suits_the_framework_and_its_cuda(target: Target, note: Note) -> None:
    needs, cudnn = target.needs, cudnn_of(target.needs)
    assert cudnn
    found = target.load(cudnn)
    assert "error" not in found, f"{cudnn.name} does not load"
    version, built_for = found["version"], found["built_for"]
    assert cudnn_serves(version, needs.cudnn), f"cuDNN is {version}, but the wheel needs {needs.cudnn} or a later minor"
    # Each version has a build for each CUDA major, all with the same file names.
    assert release(built_for)[0] == release(needs.cuda)[0], (
        f"cuDNN {version} is the build for CUDA {built_for}. Install the one for CUDA {needs.cuda}."
    )
    pinned = target.pins.get("cudnn.built-for")
    assert not pinned or agree(built_for, pinned), f"cuDNN is built for CUDA {built_for}, but the image pins {pinned}"
    note(f"{version}, built for CUDA {built_for}")


@pytest.mark.check("tensorrt", "loads", when=lambda target: target.installed.framework.may_use_tensorrt)
def test_loaded_tensorrt_serves_the_linked_one(target: Target, note: Note) -> None:
    framework, recorded = target.installed.framework, target.needs.tensorrt
    linked = recorded
    if framework.tells_linked_tensorrt:
        linked = target.prober.ask(framework.probe, "linked_tensorrt").value
    assert linked == recorded, f"the wheel is linked against TensorRT {linked}, but builder has {recorded} on record"
    if not linked:
        pytest.skip(f"this {framework.title} is not linked against TensorRT")
    if not target.tensorrt:
        pytest.skip(f"linked {linked}; this image has no TensorRT, and the GPU works without it")
    found = target.load(Library(target.needs.tensorrt_libraries[0]))
    # Asking the framework would only abort it.
    assert "error" not in found, f"linked {linked}, but it does not load: {found['error']}"
    loaded = target.prober.ask(framework.probe, "loaded_tensorrt").value
    assert tensorrt_serves(loaded, linked), f"linked {linked}, loaded {loaded}. It needs that or later, of that major."
    note(f"linked {linked}, loaded {loaded}")
