import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.needs.compatibility import cudnn_serves, tensorrt_serves

triples = st.tuples(*[st.integers(0, 12)] * 3)


def text(numbers):
    return ".".join(map(str, numbers))


@pytest.mark.parametrize(
    ("rule", "loaded", "wanted", "serves"),
    [
        (tensorrt_serves, "8.5.3", "8.4.3", True),
        (tensorrt_serves, "7.2.1", "7.2.2", False),
        (tensorrt_serves, "8.1.1", "7.2.2", False),
        (cudnn_serves, "8.10.0", "8.9", True),
        (cudnn_serves, "8.1.0.77", "8.1.1", True),
        (cudnn_serves, "8.0.5", "8.1", False),
        (cudnn_serves, "9.1.0", "8.1", False),
    ],
)
def test_known_pairs(rule, loaded, wanted, serves):
    assert rule(loaded, wanted) == serves


@given(triples, triples)
def test_a_tensorrt_rule_is_stricter_than_cudnns(one, other):
    assert cudnn_serves(text(one), text(other)) or not tensorrt_serves(text(one), text(other))


@given(triples, triples)
def test_within_a_major_only_the_later_tensorrt_serves_the_other(one, other):
    other = (one[0], *other[1:])
    assert tensorrt_serves(text(one), text(other)) == (one >= other)
