format: 1
cuda: "13.0"
cudnn: 9.12.0.46
cudnn_built_for: "13"
driver: "580.65.06"

# Only the versions that are attested for the base image as well.
reports:
  libcudart: "13.0"
  libnvrtc: "13.0"

nvidia:
  base:
    image: nvidia/cuda:13.0.2-runtime-ubuntu24.04
    evidence: >-
      inferred: its cudnn devel sibling is in Docker Hub's listing of 2026-06-18
      (replicate/cog@c0dea56f, pkg/config/cuda_compatibility.json)
  glibc: "2.39"
  ptxas: "13.0"
  packages:
    - name: libcudnn9-cuda-13
      version: 9.12.0.46-1
      evidence: >-
        NVIDIA's recipe on 24.04: pranavmishra90/nvidia-container-images-cuda@e503e4f4,
        dist/13.0.0/ubuntu2404/devel/cudnn/Dockerfile
    - name: cuda-cupti-13-0
      version: 13.0.85-1
      evidence: >-
        installed on 24.04: autowarefoundation/autoware@b5a96536, ansible/vars/locked-versions-jazzy-amd64.yaml
  compiler:
    - name: cuda-nvcc-13-0
      version: 13.0.88-1
      evidence: >-
        installed on 24.04: autowarefoundation/autoware@b5a96536, ansible/vars/locked-versions-jazzy-amd64.yaml
    - name: libnvvm-13-0
      version: 13.0.88-1
      evidence: "a third party's recipe on 24.04: public files on GitHub whose repositories were not identified"
  tensorrt:
    version: 10.14.1
    packages:
      - name: libnvinfer10
        version: 10.14.1.48-1+cuda13.0
        evidence: "a third party's recipe on 24.04: public files on GitHub whose repositories were not identified"
      - name: libnvinfer-plugin10
        version: 10.14.1.48-1+cuda13.0
        evidence: "a third party's recipe on 24.04: public files on GitHub whose repositories were not identified"
      - name: libnvonnxparsers10
        version: 10.14.1.48-1+cuda13.0
        evidence: "a third party's recipe: a public Dockerfile on GitHub whose repository was not identified"

portable:
  ptxas: "13.0"
  keep: [libcudart, libcublas, libcublasLt, libcufft, libcurand, libcusolver, libcusparse, libcupti,
         libnvperf*, libnvJitLink, libnvrtc*, libcudnn*, libdevice, ptxas]
  packages:
    - name: nvidia-cuda-runtime
      version: 13.0.96
      sha256: 7f82250d7782aa23b6cfe765ecc7db554bd3c2870c43f3d1821f1d18aebf0548
    - name: nvidia-cublas
      version: 13.1.0.3
      sha256: ee8722c1f0145ab246bccb9e452153b5e0515fd094c3678df50b2a0888b8b171
    - name: nvidia-cufft
      version: 12.0.0.61
      sha256: 6c44f692dce8fd5ffd3e3df134b6cdb9c2f72d99cf40b62c32dde45eea9ddad3
    - name: nvidia-curand
      version: 10.4.0.35
      sha256: 1aee33a5da6e1db083fe2b90082def8915f30f3248d5896bcec36a579d941bfc
    - name: nvidia-cusolver
      version: 12.0.4.66
      sha256: 0a759da5dea5c0ea10fd307de75cdeb59e7ea4fcb8add0924859b944babf1112
    - name: nvidia-cusparse
      version: 12.6.3.3
      sha256: 2b3c89c88d01ee0e477cb7f82ef60a11a4bcd57b6b87c33f789350b59759360b
    - name: nvidia-nvjitlink
      version: 13.0.88
      sha256: 13a74f429e23b921c1109976abefacc69835f2f433ebd323d3946e11d804e47b
    - name: nvidia-cuda-cupti
      version: 13.0.85
      sha256: 4eb01c08e859bf924d222250d2e8f8b8ff6d3db4721288cf35d14252a4d933c8
    - name: nvidia-cuda-nvrtc
      version: 13.0.88
      sha256: ad9b6d2ead2435f11cbb6868809d2adeeee302e9bb94bcf0539c7a40d80e8575
    - name: nvidia-cuda-nvcc
      version: 13.0.88
      sha256: 56fe502eb77625a12f25172caa3cdddb4e4c8ba2c8c17dba44b164761b380f03
    - name: nvidia-nvvm
      version: 13.0.88
      sha256: c5f41ffeb6466944a026dfa5317d7d85355c119bbec279205d22f1869d1054e0
    - name: nvidia-cudnn-cu13
      version: 9.12.0.46
      sha256: f3befad533e234069eb61ae0d12cb7aa8af0ccf36f28c1d4273cc0005d990de0
