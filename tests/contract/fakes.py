"""Frameworks that have only the files from which builder reads their needs. None of them imports."""

import io
import shutil
import subprocess
import venv
import zipfile

from tests.command import ROOT
from tests.index import tensorflow, wheel

# Each library costs two probes. So only TensorFlow has the parts of cuDNN 8, and only PyTorch those of 9.
TENSORFLOW_HEADER = """
#define TF_CUDA_VERSION "11.2"
#define TF_CUDART_VERSION "11.0"
#define TF_CUBLAS_VERSION "11"
#define TF_CUSOLVER_VERSION "11"
#define TF_CURAND_VERSION "10"
#define TF_CUFFT_VERSION "10"
#define TF_CUSPARSE_VERSION "11"
#define TF_CUDNN_VERSION "8"
#define TF_CUDA_COMPUTE_CAPABILITIES 70, 75, 80
"""
TENSORFLOW = wheel(
    "tensorflow",
    "2.8.4",
    {"tensorflow/libtensorflow_framework.so.2": "", "tensorflow/include/cuda/cuda_config.h": TENSORFLOW_HEADER},
)
TORCH_FILES = {"torch/lib/libtorch_cuda.so": "", "torch/version.py": "cuda = '12.1'"}
TORCH = wheel("torch", "2.4.1", TORCH_FILES, ["nvidia-cudnn-cu12==9.1.0.70"])
# It loads no library and has no compiler, which makes it the quickest to check.
SMALL_TORCH = wheel("torch", "1.13.1", TORCH_FILES)
JAX = wheel(
    "jax-cuda12-plugin",
    "0.4.38",
    {"jax_cuda12_plugin/_versions.so": ""},
    ["nvidia-cudnn-cu12==7.6", "nvidia-cuda-nvrtc-cu12"],
)
ONNXRUNTIME = wheel(
    "onnxruntime-gpu",
    "1.14.1",
    {
        "onnxruntime/capi/libonnxruntime_providers_cuda.so": "",
        "licensed-1.dist-info/METADATA": "Name: licensed\nVersion: 1\nLicense: MIT\n",
        "onnxruntime/capi/_ld_preload.py": 'CDLL("libcudart.so.11.0"), CDLL("libcudnn.so.7"), CDLL("libnvinfer.so.7")',
    },
)
CPU_ONLY = wheel("tensorflow-cpu", "2.90.0", {"tensorflow/__init__.py": ""})
ON_THE_INDEX = [
    tensorflow("2.90.0"),
    tensorflow("2.91.0"),
    CPU_ONLY,
    wheel("tqdm", "4.0", {}, tag="py3-none-any"),
    wheel("six", "1.0", {}, tag="py3-none-any"),
    wheel("jupyterlab", "4.0", {}, tag="py3-none-any"),
]
TENSORRT_SOURCE = "int getInferLibVersion(void) { return 7202; }\nint initLibNvInferPlugins(void) { return 1; }\n"


def venv_with(folder, wheels, library):
    """Install these wheels, with a copy of `library` for each of their empty ones."""
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/*/site-packages")
    for _, data in wheels:
        archive = zipfile.ZipFile(io.BytesIO(data))
        archive.extractall(packages)
        for name in archive.namelist():
            if name.endswith("/RECORD"):
                (packages / name).write_text("".join(f"{each},,\n" for each in archive.namelist()))
            elif ".so" in name:
                shutil.copy(library, packages / name)
    return folder


def compile_libraries(folder):
    """Make a driver, and a TensorRT that loads."""
    sources = {
        "libnvidia-ml.so.1": '#include "nvml.c"',
        "libcuda.so.1": '#include "cuda.c"',
        "libnvinfer.so.7": TENSORRT_SOURCE,
        "libnvinfer_plugin.so.7": TENSORRT_SOURCE,
    }
    for name, source in sources.items():
        command = ["cc", "-shared", "-fPIC", f"-Wl,-soname,{name}", "-I", ROOT / "tests/fake_nvidia", "-x", "c", "-"]
        subprocess.run([*command, "-o", folder / name], input=source, text=True, check=True)
    return folder
