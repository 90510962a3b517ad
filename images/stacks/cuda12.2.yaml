format: 1
cuda: "12.2"
cudnn: 8.9.4.25
cudnn_built_for: "12"
driver: "525.60.13"

reports:
  libcudart: "12.2"
  libcublas: "12.2.5"
  libcufft: "11.0.8"
  libcurand: "10.3.3"
  libcusolver: "11.5.2"
  libcusparse: "12.1.2"
  libnvrtc: "12.2"

nvidia:
  base:
    image: nvidia/cuda:12.2.2-runtime-ubuntu22.04
    evidence: >-
      inferred: its cudnn devel sibling is in Docker Hub's listing of 2026-06-18
      (replicate/cog@c0dea56f, pkg/config/cuda_compatibility.json)
  glibc: "2.35"
  ptxas: "12.2"
  packages:
    - name: libcudnn8
      version: 8.9.4.25-1+cuda12.2
      evidence: "installed on 22.04: googlecolab/backend-info@a2391ca1, apt-list.txt as upgrade candidate"
    - name: cuda-cupti-12-2
      version: 12.2.142-1
      evidence: "installed on 22.04: googlecolab/backend-info@bdba1368, apt-list.txt"
  compiler:
    - name: cuda-nvcc-12-2
      version: 12.2.140-1
      evidence: "installed on 22.04: googlecolab/backend-info@bdba1368, apt-list.txt"
    - name: cuda-nvvm-12-2
      version: 12.2.140-1
      evidence: "installed on 22.04: googlecolab/backend-info@bdba1368, apt-list.txt"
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
  ptxas: "12.2"
  keep: [libcudart, libcublas, libcublasLt, libcufft, libcurand, libcusolver, libcusparse, libcupti,
         libnvperf*, libnvJitLink, libnvrtc*, libcudnn*, libdevice, ptxas]
  packages:
    - name: nvidia-cuda-runtime-cu12
      version: 12.2.140
      sha256: acb9cb7e44594a3512533497ea790d9f0b0e399abcc888584c157d1ffa080e41
    - name: nvidia-cublas-cu12
      version: 12.2.5.6
      sha256: f448d8db463f9a2c7dd9a1e607c0961d3e95f825b86839c5882f7d073d406df0
    - name: nvidia-cufft-cu12
      version: 11.0.8.103
      sha256: 72e961e578f9be9e316ccb4db8652c421dd0b57442624faa71061d452f449a67
    - name: nvidia-curand-cu12
      version: 10.3.3.141
      sha256: 7b6bad6817b5df2a6f5ec221206fb895d9195fdd7d2443f3e86554108c141a0a
    - name: nvidia-cusolver-cu12
      version: 11.5.2.141
      sha256: 5a85c4653ce34339a5688137f494a0f903e0f0532418550998167f00844161da
    - name: nvidia-cusparse-cu12
      version: 12.1.2.141
      sha256: 4e13d6a51d2303dcb2a023ba09546811161f0334fc64e13689397bbd3b1eb126
    - name: nvidia-nvjitlink-cu12
      version: 12.2.140
      sha256: 95635cafbf9f96c38bea5200ab145a2e6aefbb5405e0b04c1e4ba54df2d84ec9
    - name: nvidia-cuda-cupti-cu12
      version: 12.2.142
      sha256: ce68d1009dd14215e38ed49643d31374c71d6fea381181cb0b9da7f19dfd1624
    - name: nvidia-cuda-nvrtc-cu12
      version: 12.2.140
      sha256: b1cdcae6443cb7cdcfb5d1bf51896a148c9f82f9e65b27db9ab095eaed689aa7
    - name: nvidia-cuda-nvcc-cu12
      version: 12.2.140
      sha256: c6ff4ae7a636eb6cab7621191e19ac3779690686bbcf52c04d8b1ca2944e1e27
    - name: nvidia-cudnn-cu12
      version: 8.9.4.25
      sha256: 9f882d5b11753c566fd32427839089eb4f8ba7a58c28446ad359e32c40229723
