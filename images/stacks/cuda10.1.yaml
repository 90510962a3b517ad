format: 1
cuda: "10.1"
cudnn: 7.6.5.32
cudnn_built_for: "10.1"
driver: "418.39"

reports:
  libcudart: "10.1"
  libcublas: "10.2.1"
  libcufft: "10.1.1"
  libcurand: "10.1.1"
  libcusolver: "10.2.0"
  libcusparse: "10.3.0"

nvidia:
  base:
    image: ubuntu:18.04
    evidence: Docker's official image, from which NVIDIA's own recipes for CUDA 10 start
  glibc: "2.27"
  ptxas: "10.1"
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
    - name: cuda-cudart-10-1
      version: 10.1.243-1
      evidence: "installed on 18.04: googlecolab/backend-info@512df806, apt-list.txt"
    # CUDA 10.2 has later versions under this same name.
    - name: libcublas10
      version: 10.2.1.243-1
      evidence: "installed on 18.04: googlecolab/backend-info@512df806, apt-list.txt"
    - name: cuda-cufft-10-1
      version: 10.1.243-1
      evidence: "installed on 18.04: googlecolab/backend-info@512df806, apt-list.txt"
    - name: cuda-curand-10-1
      version: 10.1.243-1
      evidence: "installed on 18.04: googlecolab/backend-info@512df806, apt-list.txt"
    - name: cuda-cusolver-10-1
      version: 10.1.243-1
      evidence: "installed on 18.04: googlecolab/backend-info@512df806, apt-list.txt"
    - name: cuda-cusparse-10-1
      version: 10.1.243-1
      evidence: "installed on 18.04: googlecolab/backend-info@512df806, apt-list.txt"
    - name: cuda-cupti-10-1
      version: 10.1.243-1
      evidence: "installed on 18.04: googlecolab/backend-info@512df806, apt-list.txt"
    - name: libcudnn7
      version: 7.6.5.32-1+cuda10.1
      evidence: "installed on 18.04: googlecolab/backend-info@512df806, apt-list.txt"
  compiler:
    - name: cuda-nvcc-10-1
      version: 10.1.243-1
      evidence: "installed on 18.04: googlecolab/backend-info@512df806, apt-list.txt"
  tensorrt:
    version: 6.0.1
    packages:
      - name: cuda-nvrtc-10-1
        version: 10.1.243-1
        evidence: "installed on 18.04: googlecolab/backend-info@512df806, apt-list.txt"
      - name: libnvinfer6
        version: 6.0.1-1+cuda10.1
        evidence: "recipe on 18.04: tensorflow/serving@2.3.4, tensorflow_serving/tools/docker/Dockerfile.gpu"
      - name: libnvinfer-plugin6
        version: 6.0.1-1+cuda10.1
        evidence: "recipe on 18.04: tensorflow/serving@2.3.4, tensorflow_serving/tools/docker/Dockerfile.gpu"

# Neither PyPI nor conda-forge has this TensorRT, or a ptxas for CUDA 10.
portable:
  system: [libgomp1]
  keep: [libcudart, libcublas, libcublasLt, libcufft, libcurand, libcusolver, libcusparse, libcupti,
         libcudnn, libdevice]
  packages:
    - file: linux-64/cudatoolkit-10.1.243-h6d9799a_13.conda
      sha256: 9afdecceff9a949388169c20452552f09b3c8f8d9a599d4a44cd99fe789ef4fe
    # The build for CUDA 10.1.
    - file: linux-64/cudnn-7.6.5.32-hc0a50b0_1.tar.bz2
      sha256: fc1e51652765dafecc87f43384b170bcb48963000cdbf3111096f79e5e181643
