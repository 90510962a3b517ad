"""Which GPUs --gpus and CUDA_VISIBLE_DEVICES select."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.gpus.nvml import DriverInfo, Gpu
from builder.gpus.selection import Selection, parse_selection
from builder.support.errors import BadInput


@given(st.text(alphabet='0123,=" devicGPU-al', max_size=12))
def test_selection_is_refused_or_reads_back(text):
    try:
        selection = parse_selection(text)
    except BadInput:
        return
    assert parse_selection(str(selection)) == selection
    assert selection == Selection() or selection.count or selection.devices


@pytest.mark.parametrize(
    ("variable", "indexes"), [(None, [0, 1]), ("", []), ("-1", []), ("1,0", [1, 0]), ("0,7,1", [0]), ("GPU-b", [1])]
)
def test_visible_gpus_end_at_the_first_wrong_entry(variable, indexes):
    driver = DriverInfo("550", "12.4", (Gpu(0, "T4", "GPU-aa", "7.5"), Gpu(1, "T4", "GPU-bb", "7.5")), None, None)
    assert [gpu.index for gpu in driver.visible(variable)] == indexes
