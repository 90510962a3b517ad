import struct

from hypothesis import given
from hypothesis import strategies as st

from builder.probes.binary import FAT_BINARY, gpu_code


def fat_binary(entries):
    body = b"".join(struct.pack("<H2xIQ12xI8xQ", kind, 48, 8, gpu, 0) + bytes(8) for kind, gpu in entries)
    return FAT_BINARY + struct.pack("<Q", len(body)) + body


@given(st.sets(st.tuples(st.sampled_from([1, 2]), st.integers(35, 121)), min_size=2), st.binary(max_size=7))
def test_gpu_code_is_that_of_the_widest_fat_binary(entries, between):
    found = gpu_code(fat_binary([(2, 900)]) + between + fat_binary(entries))
    assert set(found) == {f"{'sm' if kind == 2 else 'compute'}_{gpu}" for kind, gpu in entries}


@given(st.lists(st.just(FAT_BINARY) | st.binary(max_size=60)).map(b"".join))
def test_any_bytes_give_well_formed_gpu_code(data):
    assert all(code.startswith(("sm_", "compute_")) for code in gpu_code(data))
