"""Writes an ONNX model of one operator, since the onnx package is not in the image.

Numbers are those of the fields in onnx.proto.
"""

from typing import Any, Dict, Optional, Sequence, Union

IR_VERSION, FLOAT, INTEGER_ATTRIBUTE = 7, 1, 2
CONTRIBUTED = "com.microsoft"


def one_operator(
    operator: str,
    shapes: Sequence[Sequence[int]],
    weights: Any = None,
    attributes: Optional[Dict[str, int]] = None,
    domain: str = "",
    operator_set: int = 13,
) -> bytes:
    """Return a model with an input of each shape. `weights`, a NumPy array, is a last input that it holds itself."""
    names = ["input{}".format(number) for number in range(len(shapes))]
    graph = _field(2, "work") + _field(12, _tensor("result", b""))
    for name, shape in zip(names, shapes):
        dimensions = b"".join(_field(1, _field(1, size)) for size in shape)
        graph += _field(11, _tensor(name, _field(2, dimensions)))
    if weights is not None:
        names.append("weights")
        sizes = b"".join(_field(1, size) for size in weights.shape)
        graph += _field(5, sizes + _field(2, FLOAT) + _field(8, "weights") + _field(9, weights.tobytes()))

    node = b"".join(_field(1, name) for name in names) + _field(2, "result") + _field(4, operator) + _field(7, domain)
    for name, value in (attributes or {}).items():
        node += _field(5, _field(1, name) + _field(3, value) + _field(20, INTEGER_ATTRIBUTE))
    sets = _field(8, _field(2, operator_set)) + _field(8, _field(1, CONTRIBUTED) + _field(2, 1))
    return _field(1, IR_VERSION) + _field(7, _field(1, node) + graph) + sets


def _tensor(name: str, shape: bytes) -> bytes:
    return _field(1, name) + _field(2, _field(1, _field(1, FLOAT) + shape))


def _field(number: int, value: Union[int, str, bytes]) -> bytes:
    """Return one field of a protocol buffer."""
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _varint(number: int) -> bytes:
    if number < 128:
        return bytes([number])
    return bytes([number & 127 | 128]) + _varint(number >> 7)
