"""builder, with the CPU doing the GPU's work, so that what follows a success can be tested without a GPU."""

import json
import os
import sys

from builder.cli import main
from builder.suites import execution, work


def perform(prober, framework, device, names):
    print(
        json.dumps({name: prober.variable(name) for name in ("CUDA_VISIBLE_DEVICES", "CUDA_CACHE_PATH")}),
        file=sys.stderr,
    )
    performance = work.perform(prober, framework, "CPU", names)
    performance.device = device
    for name, result in performance.results.items():
        result["device"] = "CPU" if name == os.environ.get("FALLS_BACK") else device
    return performance


execution.perform = perform
main()
