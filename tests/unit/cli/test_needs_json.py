"""What `builder needs --json` prints."""

import json

from tests.command import builder
from tests.index import index_of, tensorflow, wheel


def needs(requirement, **settings):
    return json.loads(builder("needs", requirement, "--json", **settings).stdout)


def test_release_on_an_index(tmp_path):
    with index_of(tensorflow("2.90.0")) as index:
        found = needs("TensorFlow == 2.90.0", **index.settings, XDG_CACHE_HOME=tmp_path)
    assert (found["cuda"], found["cudnn"], found["cudnn_version"], found["driver"]) == ("12.5", "9", "9.3", "525.60.13")
    assert (found["compute_capabilities"], found["pythons"]) == (["sm_80", "sm_90", "compute_120"], ["3.12"])


def test_cpu_wheel_is_an_answer_and_no_error(tmp_path):
    name, data = wheel("tensorflow-cpu", "2.8.0", {})
    (tmp_path / name).write_bytes(data)
    found = needs(tmp_path / name)
    assert (found["gpu"], found["gpu_build"], found["libraries"]) == (False, "tensorflow==2.8.0", [])
