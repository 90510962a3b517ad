format: 1
cuda: "12.6"
cudnn: 9.5.1.17
cudnn_built_for: "12"
driver: "525.60.13"

# Only the versions that are attested for the base image as well.
reports:
  libcudart: "12.6"
  libcublas: "12.6.4"
  libcusparse: "12.5.4"
  libnvrtc: "12.6"

nvidia:
  base:
    image: nvidia/cuda:12.6.3-runtime-ubuntu22.04
    evidence: >-
      inferred: its cudnn devel sibling is in Docker Hub's listing of 2026-06-18
      (replicate/cog@c0dea56f, pkg/config/cuda_compatibility.json)
  glibc: "2.35"
  ptxas: "12.6"
  packages:
    - name: libcudnn9-cuda-12
      version: 9.5.1.17-1
      evidence: >-
        NVIDIA's recipe on 22.04: pranavmishra90/nvidia-container-images-cuda@57b6e780,
        dist/12.6.3/ubuntu2204/devel/cudnn/Dockerfile
    - name: cuda-cupti-12-6
      evidence: no version is attested; the name follows those of the series before and after it
  compiler:
    - name: cuda-nvcc-12-6
      version: 12.6.85-1
      evidence: >-
        a third party's recipe on 24.04: public files on GitHub whose repositories were not identified. Not seen for
        22.04
    - name: cuda-nvvm-12-6
      version: 12.6.85-1
      evidence: >-
        a third party's recipe: public files on GitHub whose repositories were not identified. Not seen for 22.04
  tensorrt:
    version: 10.4.0
    packages:
      - name: libnvinfer10
        version: 10.4.0.26-1+cuda12.6
        evidence: >-
          a third party's recipe: public files on GitHub whose repositories were not identified. Not seen for 22.04
      - name: libnvinfer-plugin10
        version: 10.4.0.26-1+cuda12.6
        evidence: >-
          a third party's recipe: public files on GitHub whose repositories were not identified. Not seen for 22.04
      - name: libnvonnxparsers10
        version: 10.4.0.26-1+cuda12.6
        evidence: >-
          a third party's recipe: public files on GitHub whose repositories were not identified. Not seen for 22.04

portable:
  ptxas: "12.6"
  keep: [libcudart, libcublas, libcublasLt, libcufft, libcurand, libcusolver, libcusparse, libcupti,
         libnvperf*, libnvJitLink, libnvrtc*, libcudnn*, libdevice, ptxas]
  packages:
    - name: nvidia-cuda-runtime-cu12
      version: 12.6.77
      sha256: ba3b56a4f896141e25e19ab287cd71e52a6a0f4b29d0d31609f60e3b4d5219b7
    - name: nvidia-cublas-cu12
      version: 12.6.4.1
      sha256: 08ed2686e9875d01b58e3cb379c6896df8e76c75e0d4a7f7dace3d7b6d9ef8eb
    - name: nvidia-cufft-cu12
      version: 11.3.0.4
      sha256: ccba62eb9cef5559abd5e0d54ceed2d9934030f51163df018532142a8ec533e5
    - name: nvidia-curand-cu12
      version: 10.3.7.77
      sha256: a42cd1344297f70b9e39a1e4f467a4e1c10f1da54ff7a85c12197f6c652c8bdf
    - name: nvidia-cusolver-cu12
      version: 11.7.1.2
      sha256: e9e49843a7707e42022babb9bcfa33c29857a93b88020c4e4434656a655b698c
    - name: nvidia-cusparse-cu12
      version: 12.5.4.2
      sha256: 7556d9eca156e18184b94947ade0fba5bb47d69cec46bf8660fd2c71a4b48b73
    - name: nvidia-nvjitlink-cu12
      version: 12.6.85
      sha256: eedc36df9e88b682efe4309aa16b5b4e78c2407eac59e8c10a6a47535164369a
    - name: nvidia-cuda-cupti-cu12
      version: 12.6.80
      sha256: 6768bad6cab4f19e8292125e5f1ac8aa7d1718704012a0e3272a6f61c4bce132
    - name: nvidia-cuda-nvrtc-cu12
      version: 12.6.85
      sha256: 800927308ccc5dd6246d3f61f7fcef2ed7ec4e59e199090d360d3293f78bd5a2
    - name: nvidia-cuda-nvcc-cu12
      version: 12.6.85
      sha256: d75d9d74599f4d7c0865df19ed21b739e6cb77a6497a3f73d6f61e8038a765e4
    - name: nvidia-cudnn-cu12
      version: 9.5.1.17
      sha256: 30ac3869f6db17d170e0e556dd6cc5eee02647abc31ca856634d5a40f82c15b2
