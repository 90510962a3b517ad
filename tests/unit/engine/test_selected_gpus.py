"""What an engine is asked for when --gpus selects some."""

import pytest

from builder.engine.capabilities import Capabilities
from builder.engine.gpu_request import device_request
from builder.gpus.selection import parse_selection


@pytest.mark.parametrize(
    ("text", "count", "devices"),
    [("all", -1, []), ("2", 2, []), ("0", 0, ["0"]), ('"device=0,2"', 0, ["0", "2"]), ("GPU-3a23", 0, ["GPU-3a23"])],
)
def test_gpus_are_selected_as_docker_selects_them(text, count, devices):
    request = device_request(parse_selection(text), Capabilities("Docker", "28.0", "amd64", "classic"))
    assert (request["Count"], request["DeviceIDs"], request["Capabilities"]) == (count, devices, [["gpu"]])


@pytest.mark.parametrize(("text", "devices"), [("all", ["all"]), ("2", ["0", "1"]), ("device=3,GPU-a", ["3", "GPU-a"])])
def test_podman_is_asked_for_the_same_gpus_by_cdis_names(text, devices):
    request = device_request(parse_selection(text), Capabilities("Podman", "5.8.2", "amd64", "podman"))
    assert (request["Driver"], request["DeviceIDs"]) == ("cdi", [f"nvidia.com/gpu={each}" for each in devices])
