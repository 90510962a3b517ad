"""What a wheel needs, as `needs` and `show` print it."""

from builder.needs.frameworks import FRAMEWORKS
from builder.needs.needs import Needs


def needs_rows(framework: str, needs: Needs) -> list[list[str]]:
    cuda = needs.cuda
    if FRAMEWORKS[framework].takes_later_cuda:
        cuda += " or a later minor"
    if needs.own_cuda:
        cuda += ", which comes with the wheel"
    rows = {
        "CUDA": cuda,
        "cuDNN": needs.cudnn,
        "TensorRT": needs.tensorrt or "none",
        "loads": " ".join(needs.libraries),
        "on demand": " ".join([*needs.late_libraries, *needs.tensorrt_libraries]),
        "GPU code": " ".join(needs.compute_capabilities) or "not stated by the wheel",
    }
    return [[name, text] for name, text in rows.items() if text]
