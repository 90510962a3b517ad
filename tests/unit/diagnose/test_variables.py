import pytest

from builder.diagnose.variables import findings_for_the_program, findings_for_the_toolkit


@pytest.mark.parametrize(
    ("name", "verdicts"),
    {
        "CUDA_VISIBLE_DEVICES": {
            "error": ["", "-1", "none", "all", "NoDevFiles", '"0"', "cuda:0", "-1,0"],
            "warning": ["1", "2,3", "GPU-8932f937"],
            None: ["0", "0,1", " 0", "0,-1"],
        },
        "NVIDIA_DRIVER_CAPABILITIES": {
            "error": ["utility", "graphics,video", "compute utility", "compute,utility,cuda", "Compute"],
            "warning": ["compute"],
            None: ["", "all", "all,other", "compute, utility,video"],
        },
        "NVIDIA_VISIBLE_DEVICES": {"warning": ["", "void", "none"], None: ["all", "0"]},
        "JAX_PLATFORMS": {"error": ["cpu", "tpu,cpu"], None: ["", "cuda", "cuda,cpu"]},
        "JAX_PLATFORM_NAME": {"error": ["cpu"], None: ["gpu"]},
        "ORT_CUDA_UNAVAILABLE": {None: ["1"]},
    }.items(),
)
def test_what_hides_the_gpu_from_an_image_with_jax(name, verdicts):
    for severity, values in verdicts.items():
        for value in values:
            found = [*findings_for_the_toolkit({name: value}), *findings_for_the_program({name: value}, ["jax"])]
            assert [finding.severity for _, finding in found] == ([severity] if severity else []), value
