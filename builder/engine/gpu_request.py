"""How each engine is asked for GPUs: Docker with `--gpus`, and Podman with CDI's device names."""

import docker

from builder.engine.capabilities import Capabilities
from builder.gpus.selection import Selection

ALL = -1


def device_request(gpus: Selection, engine: Capabilities) -> docker.types.DeviceRequest:
    if engine.is_podman:
        # Podman drops any other request without a word.
        return docker.types.DeviceRequest(driver="cdi", device_ids=cdi_names(gpus))
    if gpus.devices:
        return docker.types.DeviceRequest(device_ids=list(gpus.devices), capabilities=[["gpu"]])
    # The default count, 0, would silently give no GPU.
    return docker.types.DeviceRequest(count=gpus.count or ALL, capabilities=[["gpu"]])


def cdi_names(gpus: Selection) -> list[str]:
    devices = gpus.named or ("all",)
    return [f"nvidia.com/gpu={device}" for device in devices]
