format: 1
cuda: "12.9"
cudnn: 9.10.2.21
cudnn_built_for: "12"
driver: "525.60.13"

# Only the versions that are attested for the base image as well.
reports:
  libcudart: "12.9"
  libcublas: "12.9.1"
  libcusparse: "12.5.10"
  libnvrtc: "12.9"

nvidia:
  base:
    image: nvidia/cuda:12.9.1-runtime-ubuntu22.04
    evidence: >-
      inferred: its cudnn devel sibling is in Docker Hub's listing of 2026-06-18
      (replicate/cog@c0dea56f, pkg/config/cuda_compatibility.json)
  glibc: "2.35"
  ptxas: "12.9"
  packages:
    - name: libcudnn9-cuda-12
      version: 9.10.2.21-1
      evidence: "installed on 22.04: googlecolab/backend-info@30812cd4, apt-list.txt as upgrade candidate"
    - name: cuda-cupti-12-9
      evidence: no version is attested; the name follows those of the series before and after it
  compiler:
    - name: cuda-nvcc-12-9
      version: 12.9.86-1
      evidence: "a third party's recipe on 22.04: public files on GitHub whose repositories were not identified"
    - name: cuda-nvvm-12-9
      version: 12.9.86-1
      evidence: "a third party's recipe on 22.04: public files on GitHub whose repositories were not identified"
  tensorrt:
    version: 10.14.1
    packages:
      - name: libnvinfer10
        version: 10.14.1.48-1+cuda12.9
        evidence: "a third party's recipe on 22.04: public files on GitHub whose repositories were not identified"
      - name: libnvinfer-plugin10
        version: 10.14.1.48-1+cuda12.9
        evidence: "a third party's recipe on 22.04: public files on GitHub whose repositories were not identified"
      - name: libnvonnxparsers10
        version: 10.14.1.48-1+cuda12.9
        evidence: "a third party's recipe on 22.04: public files on GitHub whose repositories were not identified"

portable:
  ptxas: "12.9"
  keep: [libcudart, libcublas, libcublasLt, libcufft, libcurand, libcusolver, libcusparse, libcupti,
         libnvperf*, libnvJitLink, libnvrtc*, libcudnn*, libdevice, ptxas]
  packages:
    - name: nvidia-cuda-runtime-cu12
      version: 12.9.79
      sha256: 25bba2dfb01d48a9b59ca474a1ac43c6ebf7011f1b0b8cc44f54eb6ac48a96c3
    - name: nvidia-cublas-cu12
      version: 12.9.1.4
      sha256: 453611eb21a7c1f2c2156ed9f3a45b691deda0440ec550860290dc901af5b4c2
    - name: nvidia-cufft-cu12
      version: 11.4.1.4
      sha256: c67884f2a7d276b4b80eb56a79322a95df592ae5e765cf1243693365ccab4e28
    - name: nvidia-curand-cu12
      version: 10.3.10.19
      sha256: 49b274db4780d421bd2ccd362e1415c13887c53c214f0d4b761752b8f9f6aa1e
    - name: nvidia-cusolver-cu12
      version: 11.7.5.82
      sha256: 15da72d1340d29b5b3cf3fd100e3cd53421dde36002eda6ed93811af63c40d88
    - name: nvidia-cusparse-cu12
      version: 12.5.10.65
      sha256: 73060ce019ac064a057267c585bf1fd5a353734151f87472ff02b2c5c9984e78
    - name: nvidia-nvjitlink-cu12
      version: 12.9.86
      sha256: e3f1171dbdc83c5932a45f0f4c99180a70de9bd2718c1ab77d14104f6d7147f9
    - name: nvidia-cuda-cupti-cu12
      version: 12.9.79
      sha256: 096bcf334f13e1984ba36685ad4c1d6347db214de03dbb6eebb237b41d9d934f
    - name: nvidia-cuda-nvrtc-cu12
      version: 12.9.86
      sha256: 210cf05005a447e29214e9ce50851e83fc5f4358df8b453155d5e1918094dcb4
    - name: nvidia-cuda-nvcc-cu12
      version: 12.9.86
      sha256: 5d6a0d32fdc7ea39917c20065614ae93add6f577d840233237ff08e9a38f58f0
    - name: nvidia-cudnn-cu12
      version: 9.10.2.21
      sha256: 949452be657fa16687d0930933f032835951ef0892b37d2d53824d1a84dc97a8
