import pytest

from builder.needs.distribution import Distribution
from builder.needs.frameworks import FRAMEWORKS

METADATA = """\
Metadata-Version: 2.1
Name: example
Summary: Zoë's
Requires-Dist: nvidia-nccl-cu12 (>=2.27.7, <3.0) ; extra == 'and-cuda'
Requires-Dist: cuda-toolkit[cufft, cupti]==13.0; platform_system == "Linux"
"""
REQUIREMENTS = ["nvidia-nccl-cu12>=2.27.7,<3.0", "cuda-toolkit[cufft,cupti]==13.0"]


def distribution(metadata, version="1.0", files=()):
    contents = {"example-1.0.dist-info/METADATA": metadata.encode(), **dict(files)}
    return Distribution("example", version, list(contents), contents.__getitem__, describe=None)


@pytest.mark.parametrize(
    "metadata",
    [METADATA, METADATA.replace("\n", "\r\n"), "\ufeff" + METADATA, METADATA.replace("Requires-Dist", "requires-dist")],
    ids=["clean", "CRLF", "BOM", "lower case"],
)
def test_requirements_lose_their_markers_and_keep_their_order(metadata):
    assert distribution(metadata).requirements == REQUIREMENTS


def test_description_states_no_requirement():
    assert distribution(METADATA + "\nRequires-Dist: nvidia-cudnn-cu11\n").requirements == REQUIREMENTS


def test_folded_requirement_is_read_whole():
    assert distribution(METADATA.replace(", <3.0", ",\n  <3.0")).requirements == REQUIREMENTS


def test_companion_is_stored_as_the_wheel_orders_its_specifiers():
    header = b'#define TF_CUDA_VERSION "12.5"\n#define TF_CUDNN_VERSION "9"\n'
    tensorflow = distribution(METADATA, "2.21.0", {"tensorflow/include/cuda/cuda_config.h": header})
    assert FRAMEWORKS["tensorflow"].needs(tensorflow).companions == ("nvidia-nccl-cu12>=2.27.7,<3.0",)
