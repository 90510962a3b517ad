format: 1
cuda: "12.5"
cudnn: 9.24.0.43
cudnn_built_for: "12"
driver: "525.60.13"

reports:
  libcudart: "12.5"
  libcublas: "12.5.3"
  libcufft: "11.2.3"
  libcurand: "10.3.6"
  libcusolver: "11.6.3"
  libcusparse: "12.5.1"
  libnvrtc: "12.5"

nvidia:
  base:
    image: nvidia/cuda:12.5.1-runtime-ubuntu22.04
    evidence: >-
      inferred: its cudnn devel sibling is in Docker Hub's listing of 2026-06-18
      (replicate/cog@c0dea56f, pkg/config/cuda_compatibility.json)
  glibc: "2.35"
  ptxas: "12.5"
  packages:
    - name: libcudnn9-cuda-12
      version: 9.24.0.43-1
      evidence: "a third party's recipe on 22.04: deepinsight/insightface@f68308ec, server/docker/Dockerfile.cuda12"
    - name: cuda-cupti-12-5
      version: 12.5.82-1
      evidence: "installed on 22.04: googlecolab/backend-info@9127a7dc, apt-list-gpu.txt"
  compiler:
    - name: cuda-nvcc-12-5
      version: 12.5.82-1
      evidence: "installed on 22.04: googlecolab/backend-info@9127a7dc, apt-list-gpu.txt"
    - name: cuda-nvvm-12-5
      version: 12.5.82-1
      evidence: "installed on 22.04: googlecolab/backend-info@9127a7dc, apt-list-gpu.txt"

portable:
  ptxas: "12.5"
  keep: [libcudart, libcublas, libcublasLt, libcufft, libcurand, libcusolver, libcusparse, libcupti,
         libnvperf*, libnvJitLink, libnvrtc*, libcudnn*, libdevice, ptxas]
  packages:
    - name: nvidia-cuda-runtime-cu12
      version: 12.5.82
      sha256: 3e79a060e126df40fd3a068f3f787eb000fa51b251ec6cd97d09579632687115
    - name: nvidia-cublas-cu12
      version: 12.5.3.2
      sha256: ca070ad70e9fa6654084575d01bd001f30cc4665e33d4bb9fc8e0f321caa034b
    - name: nvidia-cufft-cu12
      version: 11.2.3.61
      sha256: 9a6e8df162585750f61983a638104a48c756aa13f9f48e19ab079b38e3c828b8
    - name: nvidia-curand-cu12
      version: 10.3.6.82
      sha256: 2823fb27de4e44dbb22394a6adf53aa6e1b013aca0f8c22867d1cfae58405536
    - name: nvidia-cusolver-cu12
      version: 11.6.3.83
      sha256: 93cfafacde4428b71778eeb092ec615a02a3d05404da1bcf91c53e3fa1bce42b
    - name: nvidia-cusparse-cu12
      version: 12.5.1.3
      sha256: 016df8e993c437e8301e62739f01775cba988fd5253cd4c64173f8e8d2f8e752
    - name: nvidia-nvjitlink-cu12
      version: 12.5.82
      sha256: f9b37bc5c8cf7509665cb6ada5aaa0ce65618f2332b7d3e78e9790511f111212
    - name: nvidia-cuda-cupti-cu12
      version: 12.5.82
      sha256: bde77a5feb66752ec61db2adfe47f56b941842825b4c7e2068aff27c9d107953
    - name: nvidia-cuda-nvrtc-cu12
      version: 12.5.82
      sha256: 3dbd97b0104b4bfbc3c4f8c79cd2496307c89c43c29a9f83125f1d76296ff3fd
    - name: nvidia-cuda-nvcc-cu12
      version: 12.5.82
      sha256: b03e545b8e8c3ce7ebcd7fc44063180ff52ff01d064ece2127ed90a04ef12cd0
    - name: nvidia-cudnn-cu12
      version: 9.24.0.43
      sha256: f424192dd85e7d29f44be18df2dae4c80d32c67a29c0d42f5c283c40cfdf871c
