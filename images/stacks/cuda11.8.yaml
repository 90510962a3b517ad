format: 1
cuda: "11.8"
cudnn: 8.7.0.84
cudnn_built_for: "11.8"
driver: 450.80.02

reports:
  libcudart: "11.8"
  libcublas: 11.11.3
  libcublasLt: 11.11.3
  libcufft: 10.9.0
  libcurand: 10.3.0
  libcusolver: 11.4.1
  libcusparse: 11.7.5
  libcupti: "18"
  libnvrtc: "11.8"

nvidia:
  # 20.04, since neither cuDNN 8.7 nor TensorRT 8.5.3 is attested for 22.04.
  base:
    image: nvidia/cuda:11.8.0-runtime-ubuntu20.04
    evidence: >-
      inferred: its cudnn8-devel sibling is in Docker Hub's listing of 2026-06-18
      (replicate/cog@c0dea56f, pkg/config/cuda_compatibility.json)
  glibc: "2.31"
  ptxas: "11.8"
  packages:
    - name: libcudnn8
      version: 8.7.0.84-1+cuda11.8
      evidence: "installed on 20.04: googlecolab/backend-info@ecb784cb, apt-list.txt"
    - name: cuda-cupti-11-8
      version: 11.8.87-1
      evidence: "installed on 20.04: googlecolab/backend-info@f0d3d215, apt-list.txt"
  compiler:
    - name: cuda-nvcc-11-8
      version: 11.8.89-1
      evidence: "installed on 20.04: googlecolab/backend-info@f0d3d215, apt-list.txt"
  tensorrt:
    version: 8.5.3
    packages:
      - name: libnvinfer8
        version: 8.5.3-1+cuda11.8
        evidence: "NVIDIA's recipe: NVIDIA/TensorRT@8.5.3, docker/ubuntu-20.04.Dockerfile"
      - name: libnvinfer-plugin8
        version: 8.5.3-1+cuda11.8
        evidence: "NVIDIA's recipe: NVIDIA/TensorRT@8.5.3, docker/ubuntu-20.04.Dockerfile"
  # For ONNX Runtime 1.15 to 1.18.
  other_tensorrts:
    - version: 8.6.1
      packages:
        - name: libnvinfer8
          version: 8.6.1.6-1+cuda11.8
          evidence: >-
            a third party's recipe on 20.04: MaybeShewill-CV/mortred_model_server:scripts/install_deps.sh (one
            revision; its author says it was checked against Packages.gz)
        - name: libnvinfer-plugin8
          version: 8.6.1.6-1+cuda11.8
          evidence: >-
            a third party's recipe on 20.04: MaybeShewill-CV/mortred_model_server:scripts/install_deps.sh (one
            revision; its author says it was checked against Packages.gz)
        - name: libnvonnxparsers8
          version: 8.6.1.6-1+cuda11.8
          evidence: >-
            a third party's recipe on 20.04: MaybeShewill-CV/mortred_model_server:scripts/install_deps.sh (one
            revision; its author says it was checked against Packages.gz)
    - version: 10.0.1
      packages:
        - name: libnvinfer10
          version: 10.0.1.6-1+cuda11.8
          evidence: "a third party's recipe on 20.04: public files on GitHub whose repositories were not identified"
        - name: libnvinfer-plugin10
          version: 10.0.1.6-1+cuda11.8
          evidence: "a third party's recipe on 20.04: public files on GitHub whose repositories were not identified"
        - name: libnvonnxparsers10
          version: 10.0.1.6-1+cuda11.8
          evidence: "a third party's recipe on 20.04: public files on GitHub whose repositories were not identified"

portable:
  ptxas: "11.8"
  keep: [libcudart, libcublas, libcublasLt, libcufft, libcurand, libcusolver, libcusparse, libcupti,
         libnvperf*, libnvrtc*, libcudnn*, libdevice, ptxas]
  packages:
    - name: nvidia-cuda-runtime-cu11
      version: 11.8.89
      sha256: 92d04069a987e1fbc9213f8376d265df0f7bb42617d44f5eda1f496acea7f2d1
    - name: nvidia-cublas-cu11
      version: 11.11.3.6
      sha256: 60252822adea5d0b10cd990a7dc7bedf7435f30ae40083c7a624a85a43225abc
    - name: nvidia-cufft-cu11
      version: 10.9.0.58
      sha256: e21037259995243cc370dd63c430d77ae9280bedb68d5b5a18226bfc92e5d748
    - name: nvidia-curand-cu11
      version: 10.3.0.86
      sha256: cd4cffbf78bb06580206b4814d5dc696d1161c902aae37b2bba00056832379e6
    - name: nvidia-cusolver-cu11
      version: 11.4.1.48
      sha256: ea9fb1ad8c644ca9ed55af13cc39af3b7ba4c3eb5aef18471fe1fe77d94383cb
    - name: nvidia-cusparse-cu11
      version: 11.7.5.86
      sha256: 8d7cf1628fd8d462b5d2ba6678fae34733a48ecb80495b9c68672ec6a6dde5ef
    - name: nvidia-cuda-cupti-cu11
      version: 11.8.87
      sha256: 4191a17913a706b5098681280cd089cd7d8d3df209a6f5cb79384974a96d24f2
    - name: nvidia-cuda-nvrtc-cu11
      version: 11.8.89
      sha256: a8d02f3cba345be56b1ffc3e74d8f61f02bb758dd31b0f20e12277a5a244f756
    - name: nvidia-cuda-nvcc-cu11
      version: 11.8.89
      sha256: f8e1e995166c884f2f5bf94975d7abb89175363b8712f7f81cd38d0df1b2cd85
    - name: nvidia-cudnn-cu11
      version: 8.7.0.84
      sha256: b3e062498fbbb1c1930435a6a454c1b41c903e1e65b7063bd2b4021e8285408e
  tensorrt:
    version: 8.5.3
    keep: [libnvinfer*]
    packages:
      - name: tensorrt
        version: 8.5.3.1
        sha256: 00375391073e51c1d662cc116f5472a921f27d75bb617c0195b3479633c625f3
