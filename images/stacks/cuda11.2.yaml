format: 1
cuda: "11.2"
cudnn: 8.1.0.77
cudnn_built_for: "11.2"
driver: 450.80.02

# What each library reports as its version. Measured on the portable packages; the base's
# apt packages carry the same version numbers.
reports:
  libcudart: "11.2"
  libcublas: 11.4.1
  libcublasLt: 11.4.1
  libcufft: 10.4.1
  libcurand: 10.2.3
  libcusolver: 11.1.0
  libcusparse: 11.4.1
  libcupti: "14"
  libnvrtc: "11.2"

nvidia:
  base:
    image: nvidia/cuda:11.2.2-runtime-ubuntu20.04
    evidence: >-
      inferred: its cudnn8-devel sibling is in Docker Hub's listing of 2026-06-18
      (replicate/cog@c0dea56f, pkg/config/cuda_compatibility.json). NVIDIA marks it end-of-life
  glibc: "2.31"
  ptxas: "11.2"
  packages:
    - name: libcudnn8
      version: 8.1.0.77-1+cuda11.2
      evidence: "recipe on 20.04: aws/deep-learning-containers, tensorflow/training/docker/2.6/py3/cu112/Dockerfile.gpu"
    - name: cuda-cupti-11-2
      version: 11.2.152-1
      evidence: "installed on 20.04: googlecolab/backend-info@7f5c2a2d, apt-list.txt"
  compiler:
    - name: cuda-nvcc-11-2
      version: 11.2.152-1
      evidence: "installed on 20.04: googlecolab/backend-info@7f5c2a2d, apt-list.txt"
  tensorrt:
    version: 7.2.2
    note: |
      It was never built for CUDA 11.2 or Ubuntu 20.04. The build for CUDA 11.0 and 18.04 works,
      and needs the NVRTC of 11.0. Its repository is known to apt for this one command.
    repository:
      url: https://developer.download.nvidia.com/compute/machine-learning/repos/ubuntu1804/x86_64
      key: 7fa2af80.pub
      fingerprint: AE09FE4BBD223A84B2CCFCE3F60F4B3D7FA2AF80
    library_directory: /usr/local/cuda-11.0/targets/x86_64-linux/lib
    packages:
      - name: cuda-nvrtc-11-0
        version: 11.0.221-1
        evidence: >-
          installed on 18.04: googlecolab/backend-info@512df806, apt-list.txt.
          On 20.04 it is implied by NVIDIA's 11.0.3 runtime image
      - name: libnvinfer7
        version: 7.2.2-1+cuda11.0
        evidence: "recipe: tensorflow/serving@2.11.1, tensorflow_serving/tools/docker/Dockerfile.gpu"
      - name: libnvinfer-plugin7
        version: 7.2.2-1+cuda11.0
        evidence: "recipe: tensorflow/serving@2.11.1, tensorflow_serving/tools/docker/Dockerfile.gpu"

# TensorRT 7 is on neither PyPI nor conda-forge, and neither has a ptxas of 11.2.
portable:
  ptxas: "11.8"
  keep: [libcudart, libcublas, libcublasLt, libcufft, libcurand, libcusolver, libcusparse, libcupti,
         libnvrtc*, libcudnn*, libdevice, ptxas]
  packages:
    - file: linux-64/cudatoolkit-11.2.2-hc23eb0c_13.conda
      sha256: c1f87f8b7c05abc56902ebe165fb8d6ca2302b866347097eba04e8728a91bd3f
    # The build for CUDA 11. The one for 10.2, h469e712_0, has the same version and file names.
    - file: linux-64/cudnn-8.1.0.77-h90431f1_0.tar.bz2
      sha256: c94d2ab3521bb22a57f55c19590fbd703b25fc20d0e1be866137de5c3e785d83
    - name: nvidia-cuda-nvcc-cu11
      version: 11.8.89
      sha256: f8e1e995166c884f2f5bf94975d7abb89175363b8712f7f81cd38d0df1b2cd85
