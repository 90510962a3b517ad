"""Writes an ONNX model of one operator, since the onnx package is not in the image."""

IR_VERSION, OPERATOR_SET, FLOAT = 7, 13, 1


def one_operator(operator: str) -> bytes:
    """It computes `result` from `first` and `second`. Numbers are those of the fields in onnx.proto."""
    node = _field(1, b"first") + _field(1, b"second") + _field(2, b"result") + _field(4, operator.encode())
    graph = _field(1, node) + _field(2, b"work")
    for number, name in [(11, b"first"), (11, b"second"), (12, b"result")]:
        graph += _field(number, _field(1, name) + _field(2, _field(1, bytes([1 << 3, FLOAT]))))
    return bytes([1 << 3, IR_VERSION]) + _field(7, graph) + _field(8, bytes([2 << 3, OPERATOR_SET]))


def _field(number: int, data: bytes) -> bytes:
    assert len(data) < 128, "a longer field's length takes more than one byte"
    return bytes([number << 3 | 2, len(data)]) + data
