"""The work that every framework is given, and the answers, worked out here in double precision."""

import cmath
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from random import Random
from typing import Any

# Relative to the largest value. Single precision stays far below it, and a wrong algorithm far above.
TOLERANCE = 1e-3
# The shapes of the convolution. Channels come before rows and columns.
IMAGES = (2, 4, 8, 8)
FILTERS = (8, 4, 3, 3)
OUTPUT = (2, 8, 6, 6)

Matrix = list[list[float]]
# The values by their indexes, in the order of a flattened array.
Tensor = dict[tuple[int, ...], float]


@dataclass(frozen=True)
class Computation:
    inputs: Mapping[str, Any]
    expected: list[float]

    def error_of(self, values: Any) -> float:
        """Return the largest error in these nested lists, relative to the largest expected value."""
        found = _flatten(values)
        if len(found) != len(self.expected) or not all(math.isfinite(value) for value in found):
            return math.inf
        largest_error = max(abs(value - expected) for value, expected in zip(found, self.expected, strict=True))
        return largest_error / max(abs(expected) for expected in self.expected)


@cache
def jobs() -> dict[str, Computation]:
    """Return each computation by its name. The inputs are the same in every run."""
    random = Random(0)

    def array(*shape: int) -> Any:
        if not shape:
            return round(random.uniform(-1, 1), 3)
        return [array(*shape[1:]) for _ in range(shape[0])]

    left = array(32, 32)
    right = array(32, 32)
    signal = array(64)
    rows = array(2, 16)
    matrix = array(8, 8)
    # A large diagonal keeps it far from singular.
    for index, row in enumerate(matrix):
        row[index] += 8
    solution = array(8, 1)
    images = array(*IMAGES)
    filters = array(*FILTERS)
    lesson = {"samples": array(16, 4), "targets": array(16, 1), "steps": 5, "rate": 0.5}
    bias = array(FILTERS[0])

    pictures = {"images": images, "filters": filters}
    convolved = _convolve(images, filters)
    biased = [value + bias[channel] for (_, channel, _, _), value in convolved.items()]
    total = [first + second for first, second in zip(*rows, strict=True)]
    return {
        "matmul": Computation({"left": left, "right": right}, _flatten(_multiply(left, right))),
        "convolution": Computation(pictures, list(convolved.values())),
        "convolution-backward": Computation(pictures, _gradients(images, filters, convolved)),
        "fft": Computation({"signal": signal}, _spectrum(signal)),
        "solver": Computation({"matrix": matrix, "targets": _multiply(matrix, solution)}, _flatten(solution)),
        "jit": Computation({"values": signal}, [math.exp(math.sin(x)) + x for x in signal]),
        "jit-convolution": Computation(pictures | {"bias": bias}, biased),
        "training": Computation(lesson, _train(**lesson)),
        "tensorrt": Computation(pictures, list(convolved.values())),
        # Each of the two devices ends up with the total.
        "all-reduce": Computation({"rows": rows}, total + total),
    }


def _flatten(values: Any) -> list[float]:
    numbers = []
    for value in values:
        if isinstance(value, list):
            numbers += _flatten(value)
        else:
            numbers.append(value)
    return numbers


def _dot(left: list[float], right: list[float]) -> float:
    return sum(a * b for a, b in zip(left, right, strict=True))


def _columns(matrix: Matrix) -> Matrix:
    return [list(column) for column in zip(*matrix, strict=True)]


def _multiply(left: Matrix, right: Matrix) -> Matrix:
    columns = _columns(right)
    return [[_dot(row, column) for column in columns] for row in left]


def _indexes(*shape: int) -> Iterator[tuple[int, ...]]:
    return product(*(range(size) for size in shape))


def _zeros(shape: tuple[int, ...]) -> Tensor:
    return dict.fromkeys(_indexes(*shape), 0.0)


def _convolve(images: Any, filters: Any) -> Tensor:
    output = _zeros(OUTPUT)
    for image, kernel, y, x in output:
        for channel, dy, dx in _indexes(*FILTERS[1:]):
            output[image, kernel, y, x] += images[image][channel][y + dy][x + dx] * filters[kernel][channel][dy][dx]
    return output


def _gradients(images: Any, filters: Any, output: Tensor) -> list[float]:
    """Return the gradients of half the sum of the output's squares: for the images, and then for the filters."""
    for_images = _zeros(IMAGES)
    for_filters = _zeros(FILTERS)
    for (image, kernel, y, x), value in output.items():
        for channel, dy, dx in _indexes(*FILTERS[1:]):
            for_images[image, channel, y + dy, x + dx] += value * filters[kernel][channel][dy][dx]
            for_filters[kernel, channel, dy, dx] += value * images[image][channel][y + dy][x + dx]
    return [*for_images.values(), *for_filters.values()]


def _spectrum(signal: list[float]) -> list[float]:
    """Return the Fourier transform of a real signal: the real parts, and then the imaginary ones."""
    turn = -2j * math.pi / len(signal)
    waves = []
    for frequency in range(len(signal) // 2 + 1):
        waves.append(sum(value * cmath.exp(turn * frequency * time) for time, value in enumerate(signal)))
    return [wave.real for wave in waves] + [wave.imag for wave in waves]


def _train(samples: Matrix, targets: Matrix, steps: int, rate: float) -> list[float]:
    """Return the weights of a linear model after gradient descent from zero on the mean squared error."""
    weights = [0.0] * len(samples[0])
    for _ in range(steps):
        errors = [_dot(sample, weights) - target for sample, target in zip(samples, _flatten(targets), strict=True)]
        for index, feature in enumerate(_columns(samples)):
            weights[index] -= rate * 2 * _dot(errors, feature) / len(samples)
    return weights
