"""Versions that NVIDIA's libraries pack into one number. builder also calls these."""

from typing import List


def unpack_version(number: int) -> List[int]:
    """Return major, minor and patch. cuDNN, NCCL and TensorRT all went from 8902 to 90100 when minors ran out."""
    major = 1000 if number < 10000 else 10000
    return [number // major, number % major // 100, number % 100]


def unpack_cuda(number: int) -> str:
    return "{}.{}".format(number // 1000, number % 1000 // 10)
