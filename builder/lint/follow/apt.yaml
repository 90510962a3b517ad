# Patterns for the names of apt's packages.
nvidias: ^(cuda|nvidia-|libnvidia-|cudnn|tensorrt|libcu(dnn|blas|fft|rand|solver|sparse|dart|pti)|libnv(infer|onnx|parsers|jit|rtc)|libnccl)|libnvinfer|^nvtop$|(cuda|cudnn|nv|tensorrt|\*).{0,200}\.deb$
drivers: nvtop|nvidia-cuda-toolkit|nvidia-(driver|headless|open|dkms|utils|\d+).*|cuda-drivers.*|libnvidia-(compute|gl|decode|encode)-.*|libcuda1.*|cuda(-runtime)?(-\d+(-\d)?)?
harmless: >-
  (cuda-(keyring|compat|nsight|nvprof|nvtx|nvml|gdb|cuobjdump|nvdisasm|cuxxfilt|nvprune|sanitizer|profiler-api|cccl|crt|samples|driver-dev|nvvm|memcheck)|nvidia-(container|docker|modprobe|settings|opencl)|libnvidia-(container|ml-dev)|libnvinfer-headers|libnvinfer-doc).*

# By the name of a part of the toolkit, less its series and any -dev: what it holds or depends on.
# From NVIDIA's recipes for its images, and its guide to installing CUDA on Linux.
parts:
  cuda: &whole cudart cublas cufft curand cusolver cusparse nvrtc nvjitlink cupti nvcc
  cuda-toolkit: *whole
  cuda-libraries: &libraries cudart cublas cufft curand cusolver cusparse nvrtc nvjitlink
  cuda-runtime: *libraries
  cuda-compiler: cudart nvcc
  cuda-minimal-build: cudart nvcc
  cuda-nvcc: cudart nvcc
  cuda-command-line-tools: cupti
  cuda-cudart: cudart
  cuda-cupti: cupti
  cuda-nvrtc: nvrtc
  cuda-cublas: cublas
  cuda-cufft: cufft
  cuda-curand: curand
  cuda-cusolver: cusolver
  cuda-cusparse: cusparse
  libcublas: cublas
  libcufft: cufft
  libcurand: curand
  libcusolver: cusolver cublas cusparse nvjitlink
  libcusparse: cusparse nvjitlink
  libnvjitlink: nvjitlink
