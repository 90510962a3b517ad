"""NVIDIA's libraries, by name. A prefix cannot tell them: libcurl, libcue and libnvme are other projects'."""

import re
from typing import Iterable, List, Optional

DRIVER = "driver"
CUDA = "CUDA"
CUDNN = "cuDNN"
TENSORRT = "TensorRT"
NPP = "NPP"

# The stems of each product's libraries. That of libcublasLt.so.12 and of cublasLt64_12.dll is cublasLt.
# A * stands for the rest of a stem.
STEMS_ON_LINUX = {
    DRIVER: "cuda cudadebugger nvidia-* nvcuvid nvcuextend nvoptix",
    # These are numbered by the release of CUDA. The toolkit's other parts have numbers of their own.
    CUDA: """
        cudart cublas cublasLt nvblas cufft cufftw curand cusolver cusolverMg cusparse nvgraph
        nvrtc nvrtc-builtins nvJitLink nvfatbin cupti cuinj cuinj64
    """,
    NPP: "nppc nppi nppial nppicc nppicom nppidei nppif nppig nppim nppist nppisu nppitc npps",
    CUDNN: "cudnn cudnn_*",
    TENSORRT: "nvinfer nvinfer_* nvonnxparser nvonnxparser_* nvparsers nvcaffe_parser myelin",
    "cuFile": "cufile cufile_* cuobjclient",
    "nvJPEG": "nvjpeg nvjpeg2k",
    "NVTX": "nvToolsExt nvtx3interop",
    "NVVM": "nvvm",
    "Nsight Perf": "nvperf_*",
    "NCCL": "nccl nccl-* nccl_*",
    "NVSHMEM": "nvshmem nvshmem_*",
    "cuTENSOR": "cutensor cutensorMg cutensorMp",
    "cuSPARSELt": "cusparseLt",
    "cuDSS": "cudss cudss_*",
    "multi-process maths": "cublasmp cufftMp cusolverMp",
    "cuQuantum": "custatevec cutensornet cudensitymat",
    "codecs": "nvcomp nvcomp_* nvimgcodec nvtiff",
    "RAPIDS": "cudf cuml cugraph cuvs cucim",
    "DeepStream": "nvds_* nvdsgst_* nvbufsurface nvbufsurftransform",
    "Jetson": "cudla nvcudla nvdla_* nvmedia nvmedia_* nvrm nvrm_* nvos nvbuf_*",
}
STEMS_ON_WINDOWS = {
    **STEMS_ON_LINUX,
    DRIVER: "nvcuda nvml nvapi nvcuvid nvEncodeAPI nvofapi nvoptix",
    # zlibwapi is not NVIDIA's, but cuDNN 8 does not load without it.
    CUDNN: STEMS_ON_LINUX[CUDNN] + " zlibwapi",
}

REST_OF_A_STEM = r"[\w-]{1,40}?"
# A wheel that bundles a library renames it, as in libcudart-1b201d85.so.10.1.
HASHES = r"(?:-[0-9a-f]{8}){0,4}"
DLL_ENDING = r"(?:64)?(?:_\d+){0,4}\.dll"


def stem_of(file_name: str) -> str:
    """Return a library's name without its "lib", hash, version and extension."""
    name = re.sub("^lib", "", file_name)
    if name.endswith(".dll"):
        return re.sub(DLL_ENDING + "$", "", name)
    return re.sub(HASHES + r"\..*", "", name)


def product_of(file_name: str) -> Optional[str]:
    """Return the product that a library belongs to, or None if it is not NVIDIA's. Letter case does not count."""
    name = file_name.lower()
    products = STEMS_ON_WINDOWS if name.endswith(".dll") else STEMS_ON_LINUX
    for product, stems in products.items():
        if re.fullmatch(_any_of(stems.split()), stem_of(name)):
            return product
    return None


def with_nvidias_spelling(file_name: str) -> str:
    """Return a library's name, given in lower case, with its capitals back."""
    stem = stem_of(file_name)
    for known in _all(STEMS_ON_LINUX.values()) + _all(STEMS_ON_WINDOWS.values()):
        if known.lower() == stem:
            return file_name.replace(stem, known)
    return file_name


def linux_pattern() -> str:
    """Return a pattern, in lower case, for the name of any of them on Linux or macOS, up to its first dot."""
    return "lib" + _any_of(_all(STEMS_ON_LINUX.values())) + HASHES


def windows_pattern() -> str:
    """Return a pattern, in lower case, for the whole name of any of their DLLs."""
    stems = _all(STEMS_ON_WINDOWS.values())
    # Trying every stem at every place of a log would be slow.
    beginnings = sorted({stem[:2] for stem in stems})
    return "(?={}){}{}".format(_any_of(beginnings), _any_of(stems), DLL_ENDING)


def _all(stems_of_products: Iterable[str]) -> List[str]:
    return " ".join(stems_of_products).split()


def _any_of(stems: Iterable[str]) -> str:
    alternatives = "|".join(stems).lower()
    return "(?:{})".format(alternatives.replace("*", REST_OF_A_STEM))
