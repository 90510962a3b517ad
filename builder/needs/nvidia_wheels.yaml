# By CUDA major: the libraries in each of NVIDIA's wheels that frameworks load, from the wheels' own file lists.
# The suites open every one of them.
"11":
  cudart: libcudart.so.11.0
  cublas: libcublas.so.11 libcublasLt.so.11
  cufft: libcufft.so.10
  curand: libcurand.so.10
  cusolver: libcusolver.so.11
  cusparse: libcusparse.so.11
  cupti: libcupti.so.{cuda}
  nvrtc: libnvrtc.so.11.2
  cudnn: libcudnn.so.{cudnn}
  nccl: libnccl.so.2
"12":
  cudart: libcudart.so.12
  cublas: libcublas.so.12 libcublasLt.so.12
  cufft: libcufft.so.11
  curand: libcurand.so.10
  cusolver: libcusolver.so.11
  cusparse: libcusparse.so.12
  cusparselt: libcusparseLt.so.0
  cupti: libcupti.so.12
  cufile: libcufile.so.0
  nvrtc: libnvrtc.so.12
  nvjitlink: libnvJitLink.so.12
  cudnn: libcudnn.so.{cudnn}
  nccl: libnccl.so.2
  nvshmem: libnvshmem_host.so.3
"13":
  cudart: libcudart.so.13
  cublas: libcublas.so.13 libcublasLt.so.13
  cufft: libcufft.so.12
  curand: libcurand.so.10
  cusolver: libcusolver.so.12
  cusparse: libcusparse.so.12
  cusparselt: libcusparseLt.so.0
  cupti: libcupti.so.13
  cufile: libcufile.so.0
  nvrtc: libnvrtc.so.13
  nvjitlink: libnvJitLink.so.13
  cudnn: libcudnn.so.{cudnn}
  nccl: libnccl.so.2
  nvshmem: libnvshmem_host.so.3
