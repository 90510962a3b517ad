"""How each engine is asked for GPUs: Docker with `--gpus`, and Podman with CDI's device names."""

import docker

from builder.engine.capabilities import Capabilities
from builder.gpus.selection import Selection


def device_request(gpus: Selection, engine: Capabilities) -> docker.types.DeviceRequest:
    if engine.is_podman:
        # Podman drops any other request without a word.
        return docker.types.DeviceRequest(driver="cdi", device_ids=cdi_names(gpus))
    # The default count, 0, would silently give no GPU.
    count = 0 if gpus.devices else gpus.count or -1
    return docker.types.DeviceRequest(count=count, device_ids=list(gpus.devices), capabilities=[["gpu"]])


def cdi_names(gpus: Selection) -> list[str]:
    return [f"nvidia.com/gpu={device}" for device in gpus.named or ["all"]]
