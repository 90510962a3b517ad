# Whether the build suits the GPU. The rules without a cause are judged in capability.py.

card:
  patterns:
    - 'with cuda capability sm_<sm>'
    - 'which is of (?:cuda|compute) capability (?:\(cc\) )?<capability>'
    - 'compatible with compute capability <capability>'
    - 'compute ?capability:? <capability>'
    - 'major: (?P<major>\d\d?) minor: (?P<minor>\d)'
    - '(?P<name>(?:geforce )?(?:rtx|gtx) \d{3,4}|tesla [kmpv]\d{2,3}|nvidia [hb][12]00)'
gpu-code:
  patterns:
    - 'supports cuda capabilities (?P<codes>(?:(?:sm|compute)_\d{2,3}[af]? )+)'
    - 'minimum and maximum cuda capability supported by this version of pytorch is \((?P<lowest>\d+\.\d)\) - \((?P<highest>\d+\.\d)\)'
    - 'supports the following ccs?:? - <lowest>'
no-code:
  patterns:
    - 'no kernel image is available'
    - 'cuda_?error_?no_?(?:binary_for_gpu|kernelimagefordevice)'
    - 'is not compatible with the current pytorch'
    - 'minimum and maximum cuda capability supported'
    - 'supports the following ccs'
    - 'cudnn_status_arch_mismatch|cublas_status_arch_mismatch'
    - '(?:cuda error|failed|error \(\d+\)):? invalid device function'
unknown-architecture:
  patterns:
    - 'unsupported gpu architecture (?:compute|sm)_<sm>'
    - 'value (?:sm|compute)_<sm>a? is not defined for option'
    - 'ptxas does not support cc <capability>'
    - 'unknown cuda arch \(<capability>'
    - 'sm_<sm>a? is not a recognized processor'
    - 'unsupported sm: 0x(?P<major>\d)0(?P<minor>\d)'
    - 'unsupported sm: 0x[a-f]'
    - 'nvrtc: error: invalid value for --gpu-architecture'
    - 'ptxas too old'
    - 'ptx version [\d.]+ does not support target sm_<sm>'
compiles-ptx:
  patterns: ['was not built with cuda kernel binaries compatible']
card-below-minimum:
  cause: gpu-too-old
  patterns:
    - 'no longer supports this gpu because it is too old'
    - 'minimum required cuda capability is'
    - 'too old to be supported by the triton'
    - 'not compatible with devices with sm < \d'
code-for-hopper-only:
  cause: gpu-too-new
  say: XLA wrote code for sm_90a, which runs on compute capability 9.0 alone. This release predates the GPU.
  patterns: ['target sm_90a cannot be compiled to future architecture']
ptx-rejected:
  cause: gpu-too-new
  likely: true
  say: The driver rejects the build's PTX, as it does that of TensorFlow 2.16 to 2.21 on an RTX 50 card.
  unless: [gpu-too-old, driver-too-old]
  patterns: ['cuda_?error_?invalid_?ptx', 'a ptx jit compilation failed']
torch-on-macos:
  cause: cpu-only-build
  given: [macos]
  say: The program asks for CUDA on a Mac, where no build has it.
  fix: Use the device "mps" or "cpu".
  patterns: &torch_without_cuda
    - 'torch not compiled with cuda enabled'
    - 'torch\._c has no attribute _cuda_'
    - 'pytorch is not linked with support for cuda'
torch-without-cuda:
  cause: cpu-only-build
  say: This PyTorch was built without CUDA.
  fix: >-
    Run `pip uninstall torch`, then install a CUDA build from https://pytorch.org/get-started/locally/. PyPI's wheels for
    Windows are CPU-only. A Mac has no CUDA build, so use "mps" or "cpu" there.
  patterns: *torch_without_cuda
jax-without-cuda:
  cause: cpu-only-build
  say: JAX has no CUDA plugin that works.
  fix: Run `pip install -U 'jax[cuda12]'`.
  patterns: ['cuda-enabled jaxlib is not installed', 'xla_extension has no attribute gpuallocatorconfig']
onnxruntime-without-cuda:
  cause: cpu-only-build
  say: The CPU package onnxruntime is in use, not onnxruntime-gpu.
  fix: Run `pip uninstall onnxruntime onnxruntime-gpu`, then `pip install onnxruntime-gpu`.
  patterns: ['cudaexecutionprovider is not in available provider', 'cudaexecutionprovider~(?:is )?not (?:available|found)']
opencv-without-cuda:
  cause: cpu-only-build
  say: This OpenCV was built without CUDA, as all of PyPI's are.
  fix: Build OpenCV from source with -D WITH_CUDA=ON.
  patterns: ['library is compiled without cuda support', 'dnn module was not built with cuda backend']
other-without-cuda:
  cause: cpu-only-build
  patterns:
    - '(?:not compiled with|compiled without|not built with) (?:gpu|cuda) support'
    - 'could not run (?:torchvision|aten)::[\w.]+ with arguments from the cuda backend'
    - 'tensorflow binary was not built with cuda|cuda execution provider is not enabled in this build'
