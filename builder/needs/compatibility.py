"""The rules by which one version of a library serves a package that was built for another."""

from builder.support.versions import release


def cudnn_serves(loaded: str, compiled: str) -> bool:
    # TensorFlow's IsSourceCompatibleWithCudnnLibrary, which ignores the patch.
    return release(loaded)[0] == release(compiled)[0] and release(loaded)[:2] >= release(compiled)[:2]


def tensorrt_serves(loaded: str, linked: str) -> bool:
    # The rule that TF-TRT's converter applies before it converts anything.
    return release(loaded)[0] == release(linked)[0] and release(loaded)[:3] >= release(linked)[:3]
