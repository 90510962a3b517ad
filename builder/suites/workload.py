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
# Images and filters have their channels first.
IMAGES, FILTERS, OUTPUT = (2, 4, 8, 8), (8, 4, 3, 3), (2, 8, 6, 6)
Matrix = list[list[float]]


@dataclass(frozen=True)
class Computation:
    inputs: Mapping[str, Any]
    expected: list[float]

    def error_of(self, values: Any) -> float:
        found = list(flat(values))
        if len(found) != len(self.expected) or not all(map(math.isfinite, found)):
            return math.inf
        return max(abs(a - b) for a, b in zip(found, self.expected, strict=True)) / max(map(abs, self.expected))


@cache
def jobs() -> dict[str, Computation]:
    random = Random(0)

    def array(*shape: int) -> Any:
        return [array(*shape[1:]) for _ in range(shape[0])] if shape else round(random.uniform(-1, 1), 3)

    left, right, signal, rows = array(32, 32), array(32, 32), array(64), array(2, 16)
    # A large diagonal keeps it far from singular.
    matrix = [[value + 8 * (i == j) for j, value in enumerate(row)] for i, row in enumerate(array(8, 8))]
    solution, pictures = array(8, 1), {"images": array(*IMAGES), "filters": array(*FILTERS)}
    lesson = {"samples": array(16, 4), "targets": array(16, 1), "steps": 5, "rate": 0.5}
    convolved, gradients = _convolution(**pictures)
    bias = array(FILTERS[0])
    biased = [value + bias[o] for value, (_, o, _, _) in zip(convolved, product(*map(range, OUTPUT)), strict=True)]
    return {
        name: Computation(inputs, list(flat(expected)))
        for name, inputs, expected in [
            ("matmul", {"left": left, "right": right}, _product(left, right)),
            ("convolution", pictures, convolved),
            ("convolution-backward", pictures, gradients),
            ("fft", {"signal": signal}, _spectrum(signal)),
            ("solver", {"matrix": matrix, "targets": _product(matrix, solution)}, solution),
            ("jit", {"values": signal}, [math.exp(math.sin(x)) + x for x in signal]),
            ("jit-convolution", pictures | {"bias": bias}, biased),
            ("training", lesson, _trained(**lesson)),
            ("tensorrt", pictures, convolved),
            ("all-reduce", {"rows": rows}, [[a + b for a, b in zip(*rows, strict=True)]] * 2),
        ]
    }


def flat(values: Any) -> Iterator[float]:
    for value in values:
        yield from flat(value) if isinstance(value, list) else [value]


def _product(left: Matrix, right: Matrix) -> Matrix:
    columns = list(zip(*right, strict=True))
    return [[sum(a * b for a, b in zip(row, column, strict=True)) for column in columns] for row in left]


def _convolution(images: Any, filters: Any) -> tuple[list[float], list[float]]:
    """Its output, and the gradients of half the sum of its squares for the images and then the filters."""
    output, by_image, by_filter = (
        dict.fromkeys(product(*map(range, shape)), 0.0) for shape in (OUTPUT, IMAGES, FILTERS)
    )
    terms = list(product(output, product(*map(range, FILTERS[1:]))))
    for (n, o, y, x), (i, r, c) in terms:
        output[n, o, y, x] += images[n][i][y + r][x + c] * filters[o][i][r][c]
    for (n, o, y, x), (i, r, c) in terms:
        by_image[n, i, y + r, x + c] += output[n, o, y, x] * filters[o][i][r][c]
        by_filter[o, i, r, c] += output[n, o, y, x] * images[n][i][y + r][x + c]
    return list(output.values()), [*by_image.values(), *by_filter.values()]


def _spectrum(signal: list[float]) -> Matrix:
    """The real parts, then the imaginary ones."""
    turn = -2j * math.pi / len(signal)
    waves = [sum(x * cmath.exp(turn * k * n) for n, x in enumerate(signal)) for k in range(len(signal) // 2 + 1)]
    return [[wave.real for wave in waves], [wave.imag for wave in waves]]


def _trained(samples: Matrix, targets: Matrix, steps: int, rate: float) -> Matrix:
    """The weights of a linear model after gradient descent from zero on the mean squared error."""
    weights = [[0.0] for _ in samples[0]]
    for _ in range(steps):
        errors = [guess - target for (guess,), (target,) in zip(_product(samples, weights), targets, strict=True)]
        (slopes,) = _product([errors], samples)
        weights = [[weight - rate * 2 * slope / len(samples)] for (weight,), slope in zip(weights, slopes, strict=True)]
    return weights
