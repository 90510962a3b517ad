# For each pinned apt package, those with its headers. They have its version, and apt needs the whole family pinned.
apt:
  - {package: 'libcudnn([78])', adds: 'libcudnn\1-dev'}
  - {package: 'libcudnn9-(cuda-\d+)', adds: 'libcudnn9-dev-\1'}
  - {package: 'libcudnn9-(cuda-\d+)', adds: 'libcudnn9-headers-\1', since: "9.10"}
  - {package: 'libnvinfer(-plugin)?\d+', adds: 'libnvinfer\1-dev'}
  - {package: 'libnvinfer(-plugin)?\d+', adds: 'libnvinfer-headers\1-dev', since: "8.6"}
  # CUDA 10, which has no devel image.
  - {package: 'cuda-(cudart|cublas|cufft|curand|cusolver|cusparse|nvrtc)-(10-\d)', adds: 'cuda-\1-dev-\2'}
  - {package: libcublas10, adds: libcublas-dev}

# Solved together on conda-forge. Of the solution, only what `taken` matches is installed.
conda: [cuda-nvcc-impl, cuda-cudart-dev, cuda-nvrtc-dev, libcublas-dev, libcufft-dev, libcurand-dev, libcusolver-dev,
        libcusparse-dev, cuda-profiler-api]
taken: 'cuda-(nvcc|nvvm|crt|cccl|culibos|profiler-api).*|cuda-cudart-(dev|static).*|cuda-nvrtc-dev|libcu\w+-dev|libnvptxcompiler.*'

# conda-forge has no nvcc of CUDA 11. Debian's headers come only with 774 MB of static libraries, so they are PyPI's.
debian:
  cuda: "11.8"
  nvcc: {name: nvidia-cuda-toolkit, version: 11.8.89~11.8.0-5~deb12u1, evidence: the non-free index of Debian 12}
  runtime: [nvidia-cuda-runtime-cu11==11.8.89, nvidia-cuda-nvcc-cu11==11.8.89, nvidia-cuda-cccl-cu11==11.8.89.post1]
  libraries: [nvidia-cublas-cu11==11.11.3.6, nvidia-cuda-nvrtc-cu11==11.8.89, nvidia-cufft-cu11==10.9.0.58,
              nvidia-curand-cu11==10.3.0.86, nvidia-cusolver-cu11==11.4.1.48, nvidia-cusparse-cu11==11.7.5.86]

# The portable flavor's gcc, from each CUDA on. Early nvcc 12 cannot parse pybind11 with gcc 12 (pybind/pybind11#4606).
gcc: {"12.4": "12", "0": "11"}
