import io

import cramjam
import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.probes import unpack
from builder.probes.binary import describe
from builder.probes.elf import Damaged
from builder.probes.fat_binary import LARGEST_PIECE, LZ4, MAGIC, ZSTD, code_of, fat_binaries
from builder.probes.gpu_code import UNREAD, read_gpu_code
from tests.fake_packages import entry, fat_binary, library, with_kernels

TARGETS = st.builds(
    "{}_{}{}".format, st.sampled_from(["sm", "compute"]), st.integers(35, 121), st.sampled_from(["", "a", "f"])
)
PACKINGS = st.sampled_from([0, LZ4, ZSTD])


def targets_in(data, holds_nothing_else=False):
    file = io.BytesIO(data)
    return [
        [code_of(file, each) for each in entries] for entries in fat_binaries(file, 0, len(data), holds_nothing_else)
    ]


@given(st.lists(st.lists(TARGETS, min_size=1, max_size=4), max_size=4), PACKINGS, st.binary(max_size=7))
def test_every_entry_is_read_however_it_is_packed(fat, packing, between):
    data = between.join(fat_binary(*(entry(target, packing) for target in targets)) for targets in fat)
    assert targets_in(data) == fat


@given(PACKINGS)
def test_target_in_the_text_of_ptx_counts_and_not_that_of_its_header(packing):
    assert targets_in(fat_binary(entry("compute_90", packing, really="sm_90a"))) == [["compute_90a"]]


@pytest.mark.parametrize("gap", [4090, 4096, 3 * 4096 - 3, 2 * LARGEST_PIECE - 4096 - 3])
def test_fat_binary_across_two_pieces_is_found(gap):
    assert targets_in(bytes(gap) + fat_binary("sm_80")) == [["sm_80"]]


@given(st.binary(min_size=1, max_size=20).flatmap(lambda word: st.lists(st.just(word) | st.binary()).map(b"".join)))
def test_start_of_lz4_agrees_with_a_whole_decoder(plain):
    packed = bytes(cramjam.lz4.compress_block(plain, store_size=False))
    assert unpack.start_of_lz4(packed, 300) == plain[:300]


@given(PACKINGS, st.data())
def test_damaged_fat_binary_is_read_or_refused(packing, data):
    damaged = bytearray(fat_binary(entry("sm_80", packing), entry("compute_80", packing)) * 2)
    for place, value in data.draw(st.lists(st.tuples(st.integers(0, len(damaged) - 1), st.binary(max_size=8)))):
        damaged[place : place + len(value)] = value
    try:
        found = targets_in(bytes(damaged), holds_nothing_else=True)
    except Damaged:
        return
    assert all(target is None or target.startswith(("sm_", "compute_")) for each in found for target in each)


@given(st.integers(16, 300))
def test_cut_fat_binary_is_damage_in_its_own_section_and_chance_elsewhere(length):
    cut = fat_binary("sm_80")[: min(length, len(fat_binary("sm_80")) - 1)]
    assert targets_in(cut) == []
    with pytest.raises(Damaged):
        targets_in(cut, holds_nothing_else=True)


def test_magic_by_chance_does_not_hide_what_follows():
    assert targets_in(MAGIC + b"\xff" * 20 + fat_binary("sm_75")) == [["sm_75"]]


def test_library_is_summed_up_with_its_cuda_and_its_ptx(tmp_path):
    sections = {
        ".nv_fatbin": fat_binary("compute_80 sm_80 sm_70") * 2,
        ".rodata": fat_binary(entry("compute_90", ptx=(8, 5))),
    }
    assert read_gpu_code(library(tmp_path / "a.so", sections=sections)) == {
        "kernels": [{"targets": ["sm_70", "sm_80", "compute_80"], "count": 2}, {"targets": ["compute_90"], "count": 1}],
        "ptx": "8.5",
        "cuda": "12.1",
    }


def test_relocatable_ptx_serves_only_the_fat_binary_that_was_linked_from_it(tmp_path):
    sections = {".nv_fatbin": fat_binary("sm_70 sm_80") + fat_binary("sm_61") * 2}
    sections["__nv_relfatbin"] = fat_binary("sm_70 sm_80 compute_80") * 5
    kernels = read_gpu_code(library(tmp_path / "a.so", sections=sections))["kernels"]
    assert kernels == [{"targets": ["sm_61"], "count": 2}, {"targets": ["sm_70", "sm_80", "compute_80"], "count": 1}]


def test_ptx_that_this_system_cannot_unpack_is_not_guessed(tmp_path, monkeypatch):
    monkeypatch.setattr(unpack, "_libzstd", lambda: None)
    path = library(tmp_path / "a.so", sections={".nv_fatbin": fat_binary("sm_80", entry("compute_80", ZSTD))})
    assert read_gpu_code(path)["kernels"][0]["targets"] == ["sm_80", UNREAD]


def test_frameworks_code_is_that_of_its_widest_fat_binary(tmp_path):
    path = with_kernels(tmp_path / "a.so", "sm_90a", "sm_70 sm_80 compute_80")
    assert describe(path)["gpu_code"] == ["sm_70", "sm_80", "compute_80"]
