format: 1
cuda: "11.0"
cudnn: 8.0.5.39
cudnn_built_for: "11.0"
driver: "450.80.02"

reports:
  libcudart: "11.0"
  libcublas: "11.2.0"
  libcublasLt: "11.2.0"
  libcufft: "10.2.1"
  libcurand: "10.2.1"
  libcusolver: "10.6.0"
  libcusparse: "11.1.1"
  libnvrtc: "11.0"

nvidia:
  base:
    image: nvidia/cuda:11.0.3-runtime-ubuntu20.04
    evidence: >-
      inferred: its cudnn devel sibling is in Docker Hub's listing of 2026-06-18
      (replicate/cog@c0dea56f, pkg/config/cuda_compatibility.json)
  glibc: "2.31"
  ptxas: "11.0"
  packages:
    - name: libcudnn8
      version: 8.0.5.39-1+cuda11.0
      evidence: >-
        NVIDIA's recipe on 20.04: pranavmishra90/nvidia-container-images-cuda@33c40d2d,
        dist/end-of-life/11.0.3/ubuntu2004/devel/cudnn8/Dockerfile
    - name: cuda-cupti-11-0
      version: 11.0.221-1
      evidence: "installed on 18.04: googlecolab/backend-info@512df806, apt-list.txt. Not seen for 20.04"
  compiler:
    - name: cuda-nvcc-11-0
      version: 11.0.221-1
      evidence: "installed on 18.04: googlecolab/backend-info@512df806, apt-list.txt. Not seen for 20.04"
  tensorrt:
    version: 7.1.3
    note: It was never built for Ubuntu 20.04. The repository for 18.04 is known to apt for this one command.
    repository:
      url: https://developer.download.nvidia.com/compute/machine-learning/repos/ubuntu1804/x86_64
      key: 7fa2af80.pub
      fingerprint: AE09FE4BBD223A84B2CCFCE3F60F4B3D7FA2AF80
    packages:
      - name: libnvinfer7
        version: 7.1.3-1+cuda11.0
        evidence: "recipe on 18.04: tensorflow/serving@2.4.4, tensorflow_serving/tools/docker/Dockerfile.gpu"
      - name: libnvinfer-plugin7
        version: 7.1.3-1+cuda11.0
        evidence: "recipe on 18.04: tensorflow/serving@2.4.4, tensorflow_serving/tools/docker/Dockerfile.gpu"

portable:
  ptxas: "11.8"
  keep: [libcudart, libcublas, libcublasLt, libcufft, libcurand, libcusolver, libcusparse, libcupti,
         libnvrtc*, libcudnn*, libdevice, ptxas]
  packages:
    - file: linux-64/cudatoolkit-11.0.3-h7761cd4_13.conda
      sha256: 577db439cc4b6cacae1fdb4df56d2f7b0a35afe457647b0ed3c2d6c9815755b7
    # The build for CUDA 11.0.
    - file: linux-64/cudnn-8.0.5.39-ha5ca753_1.tar.bz2
      sha256: 15a7280f15fb5ae0b2330f3c905974dd24298b318de17c0a9e3e53887a0e797a
    - name: nvidia-cuda-nvcc-cu11
      version: 11.8.89
      sha256: f8e1e995166c884f2f5bf94975d7abb89175363b8712f7f81cd38d0df1b2cd85
