format: 1
cuda: "12.3"
cudnn: 8.9.7.29
cudnn_built_for: "12"
driver: "525.60.13"

# Only the versions that are attested for the base image as well.
reports:
  libcudart: "12.3"
  libcublas: "12.3.4"
  libcusparse: "12.2.0"
  libnvrtc: "12.3"

nvidia:
  base:
    image: nvidia/cuda:12.3.2-runtime-ubuntu22.04
    evidence: >-
      inferred: its cudnn devel sibling is in Docker Hub's listing of 2026-06-18
      (replicate/cog@c0dea56f, pkg/config/cuda_compatibility.json)
  glibc: "2.35"
  ptxas: "12.3"
  packages:
    - name: libcudnn8
      version: 8.9.7.29-1+cuda12.2
      evidence: "installed on 22.04: googlecolab/backend-info@bdba1368, apt-list.txt as upgrade candidate"
    - name: cuda-cupti-12-3
      evidence: no version is attested; the name follows those of the series before and after it
  compiler:
    - name: cuda-nvcc-12-3
      evidence: no version is attested; the name follows those of the series before and after it
    - name: cuda-nvvm-12-3
      evidence: no version is attested; the name follows those of the series before and after it
  tensorrt:
    version: 8.6.1
    packages:
      - name: libnvinfer8
        version: 8.6.1.6-1+cuda12.0
        evidence: "recipe on 22.04: tensorflow/build@9f81388, tensorflow_runtime_dockerfiles/gpu.packages.txt"
      - name: libnvinfer-plugin8
        version: 8.6.1.6-1+cuda12.0
        evidence: "recipe on 22.04: tensorflow/build@9f81388, tensorflow_runtime_dockerfiles/gpu.packages.txt"

portable:
  ptxas: "12.3"
  keep: [libcudart, libcublas, libcublasLt, libcufft, libcurand, libcusolver, libcusparse, libcupti,
         libnvperf*, libnvJitLink, libnvrtc*, libcudnn*, libdevice, ptxas]
  packages:
    - name: nvidia-cuda-runtime-cu12
      version: 12.3.101
      sha256: 04604679ddca6acb96c76a7a9306282cddc16981f92e148e2dfe227078883cda
    - name: nvidia-cublas-cu12
      version: 12.3.4.1
      sha256: 9b25b27bd5a5be1cc7e83a7b8004258daa338800798e22986e5b67ee06f0859d
    - name: nvidia-cufft-cu12
      version: 11.0.12.1
      sha256: 3b2c85d24d7dcc578720fdf39e2823950b5857e85164c3c1dc97184a8a8e0398
    - name: nvidia-curand-cu12
      version: 10.3.4.107
      sha256: d798db82ae445cf1d8bf6af9ca3bd6bb6cc87753c229a441cf8d2597b09332e5
    - name: nvidia-cusolver-cu12
      version: 11.5.4.101
      sha256: 783a3279553feaf8e47af12cab1fa769ffd5e644ea876db3dc2252f35f9bf256
    - name: nvidia-cusparse-cu12
      version: 12.2.0.103
      sha256: fe9e17daf406c98c28fbc8bcf785ecd4db301bf02ce626de6aa1046de66f84bd
    - name: nvidia-nvjitlink-cu12
      version: 12.3.101
      sha256: 64335a8088e2b9d196ae8665430bc6a2b7e6ef2eb877a9c735c804bd4ff6467c
    - name: nvidia-cuda-cupti-cu12
      version: 12.3.101
      sha256: 7b984288af7db1faa1e6f1803db075d4350116b72a98d4be0e88d604dc812c0e
    - name: nvidia-cuda-nvrtc-cu12
      version: 12.3.107
      sha256: 4db66788a37a234304a0b3203744f9a6c665f48bde65f69a096ae3b5799b5b1d
    - name: nvidia-cuda-nvcc-cu12
      version: 12.3.107
      sha256: a3344b94f5e89023fa17e0bbf8fb0dd26d5ef6f4091a5aab08f215e4999eac62
    - name: nvidia-cudnn-cu12
      version: 8.9.7.29
      sha256: adf4f59ed7a1341103822ed8df6e144f4d47ea8b10d9bf0ea0047ba738fd7b02
