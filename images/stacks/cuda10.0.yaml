format: 1
cuda: "10.0"
cudnn: 7.6.5.32
cudnn_built_for: "10.0"
driver: "410.48"

reports:
  libcudart: "10.0"
  libcublas: "10.0"
  libcufft: "10.0"
  libcurand: "10.0"
  libcusolver: "10.0"
  libcusparse: "10.0"

nvidia:
  base:
    image: ubuntu:18.04
    evidence: Docker's official image, from which NVIDIA's own recipes for CUDA 10 start
  glibc: "2.27"
  ptxas: "10.0"
  # cuSOLVER is linked against libgomp.
  system: [ca-certificates, gnupg, libgomp1]
  repositories:
    - url: https://developer.download.nvidia.com/compute/cuda/repos/ubuntu1804/x86_64
      key: 3bf863cc.pub
      fingerprint: EB693B3035CD5710E231E123A4B469963BF863CC
    - url: https://developer.download.nvidia.com/compute/machine-learning/repos/ubuntu1804/x86_64
      key: 7fa2af80.pub
      fingerprint: AE09FE4BBD223A84B2CCFCE3F60F4B3D7FA2AF80
  packages:
    - name: cuda-cudart-10-0
      version: 10.0.130-1
      evidence: "installed on 18.04: googlecolab/backend-info@512df806, apt-list.txt"
    - name: cuda-cublas-10-0
      version: 10.0.130-1
      evidence: "installed on 18.04: googlecolab/backend-info@512df806, apt-list.txt"
    - name: cuda-cufft-10-0
      version: 10.0.130-1
      evidence: "installed on 18.04: googlecolab/backend-info@512df806, apt-list.txt"
    - name: cuda-curand-10-0
      version: 10.0.130-1
      evidence: "installed on 18.04: googlecolab/backend-info@512df806, apt-list.txt"
    - name: cuda-cusolver-10-0
      version: 10.0.130-1
      evidence: "installed on 18.04: googlecolab/backend-info@512df806, apt-list.txt"
    - name: cuda-cusparse-10-0
      version: 10.0.130-1
      evidence: "installed on 18.04: googlecolab/backend-info@512df806, apt-list.txt"
    - name: cuda-cupti-10-0
      version: 10.0.130-1
      evidence: "installed on 18.04: googlecolab/backend-info@512df806, apt-list.txt"
    - name: libcudnn7
      version: 7.6.5.32-1+cuda10.0
      evidence: >-
        NVIDIA's recipe on 18.04: pranavmishra90/nvidia-container-images-cuda@33c40d2d,
        dist/end-of-life/10.0/ubuntu18/devel/cudnn7/Dockerfile
  compiler:
    - name: cuda-nvcc-10-0
      version: 10.0.130-1
      evidence: "installed on 18.04: googlecolab/backend-info@512df806, apt-list.txt"
  tensorrt:
    version: 5.1.5
    packages:
      - name: libnvinfer5
        version: 5.1.5-1+cuda10.0
        evidence: "recipe on 18.04: tensorflow/docs:site/en/install/gpu.md (history)"

# Neither PyPI nor conda-forge has this TensorRT, or a ptxas for CUDA 10.
portable:
  system: [libgomp1]
  keep: [libcudart, libcublas, libcublasLt, libcufft, libcurand, libcusolver, libcusparse, libcupti,
         libcudnn, libdevice]
  packages:
    - file: linux-64/cudatoolkit-10.0.130-h9ed11e1_13.conda
      sha256: 41054e22c845e1e9380db9cad7645c5dca7b447a39baa22452b257b8f92d01f2
    # The build for CUDA 10.0.
    - file: linux-64/cudnn-7.6.5.32-ha8d7eb6_1.tar.bz2
      sha256: aec503490ed154b7f25864e1067e79c95ec64257c2a6b8b3d982c3a2d26c7d83
