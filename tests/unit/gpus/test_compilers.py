import pytest
from hypothesis import given
from hypothesis import strategies as st

from builder.gpus.cards import capability_of, written
from builder.gpus.compilers import default_targets, number_of, target_for
from builder.gpus.gpu_code import usable_among
from builder.gpus.support import generations

CUDAS = ["11.0", "11.3", "11.8", "12.1", "12.8", "12.9", "13.0", "13.3"]


@pytest.mark.parametrize(
    ("gpu", "cuda", "target"),
    [
        ("RTX 4090", "11.8", "8.9"),
        ("RTX 4090", "11.7", "8.6"),
        ("RTX 3090", "11.0", "8.0"),
        ("H100", "11.7", None),
        ("RTX 5090", "12.6", None),
        ("DGX Spark", "12.8", "12.0"),
        ("V100", "12.9", "7.0"),
        ("V100", "13.0", None),
        ("K80", "12.0", None),
    ],
)
def test_target_is_the_cards_own_or_the_nearest_that_runs_on_it(gpu, cuda, target):
    found = target_for(capability_of(gpu), cuda)
    assert (found and written(found)) == target


@given(st.sampled_from(sorted(generations())), st.sampled_from(CUDAS))
def test_every_target_is_machine_code_for_its_card(gpu, cuda):
    target = target_for(gpu, cuda)
    assert not target or usable_among([f"sm_{number_of(target)}"], gpu).machine_code


@given(st.sampled_from(["V100", "T4", "A100", "RTX 3090", "L4", "H100", "B200", "RTX 5090"]), st.sampled_from(CUDAS))
def test_default_serves_each_common_card_that_the_nvcc_can(name, cuda):
    gpu = capability_of(name)
    code = usable_among([f"sm_{number_of(target)}" for target in default_targets(cuda)], gpu)
    assert bool(code.machine_code) == bool(target_for(gpu, cuda))
