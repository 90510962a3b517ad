"""The rules by which one version of a library serves a package that was built for another."""

from packaging.version import Version


def cudnn_serves(loaded: str, compiled: str) -> bool:
    """Tell whether the loaded cuDNN serves a package that was compiled against another."""
    # TensorFlow's IsSourceCompatibleWithCudnnLibrary, which ignores the patch.
    return _serves(loaded, compiled, parts=2)


def tensorrt_serves(loaded: str, linked: str) -> bool:
    """Tell whether the loaded TensorRT serves a package that was linked against another."""
    # The rule that TF-TRT's converter applies before it converts anything.
    return _serves(loaded, linked, parts=3)


def _serves(loaded: str, wanted: str, parts: int) -> bool:
    """Tell whether the loaded version has the wanted major, and is no earlier in its first `parts` numbers."""
    have = Version(loaded)
    want = Version(wanted)
    return have.major == want.major and have.release[:parts] >= want.release[:parts]
