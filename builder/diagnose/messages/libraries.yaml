# NVIDIA's libraries. Those that do not load by name are judged in libraries.py.

old-nvjitlink:
  cause: mixed-cuda-libraries
  say: A library needs nvJitLink {major}.{minor} or later, and an older libnvJitLink is loaded first.
  patterns: ['symbol:? __nvjitlink[a-z]{1,80}_(?P<major>\d+)_(?P<minor>\d+)']
mixed-versions:
  cause: mixed-cuda-libraries
  say: "{first} and {second} are of different releases."
  patterns:
    - '(?P<first>lib(?:cu|nv|torch)[\w-]{1,80}\.so[\d.]{0,80}): (?:undefined )?symbol.{0,300}?version (?P<second>{nvidia}\.so[\d.]{0,80}\d)'
    - '(?P<second>{nvidia}\.so[\d.]{0,80}): version lib[\w.]{1,80} not found \(required by.{0,200}?(?P<first>lib[\w-]{1,80}\.so[\d.]{0,80})\)'
old-nccl:
  cause: mixed-cuda-libraries
  say: The NCCL that is loaded is older than the one that the framework was built with.
  fix: >-
    Install the nvidia-nccl wheel that this PyTorch pins, with `--force-reinstall`, and remove one for another CUDA major.
    Take any other libnccl off LD_LIBRARY_PATH and LD_PRELOAD.
  patterns: ['undefined symbol: nccl']
mixed-symbol:
  cause: mixed-cuda-libraries
  patterns:
    - 'undefined (?:symbol:|reference to) (?:nccl|nvshmem|nvrtc|cublas|cudnn|cusparse|cusolver|cupti|cuda[a-z])'
    - 'lib(?:cublas|cudnn|cusparse|cusolver|cufft)[\w.]{0,80}: undefined symbol'
    - 'not defined in file {nvidia}\.'
    - 'winerror 127~error loading.{0,200}?(?:cublas|cudnn|cusparse|cusolver)\w{0,80}\.dll'
    - 'cudnn_status_sublibrary_version_mismatch'
damaged:
  cause: library-damaged
  patterns: ['(?!libcuda\.|libnvidia){nvidia}\.[\w.-]{1,80}: (?:file too short|invalid elf header)']
cudnn-below-minimum:
  cause: cudnn-version-mismatch
  say: cuDNN {loaded} is loaded, but JAX needs at least {compiled}.
  advice: cudnn
  patterns: ['outdated cudnn installation found\.~minimum supported: <compiled> installed version: <loaded>']
cudnn-versions:
  cause: cudnn-version-mismatch
  say: cuDNN {loaded} is loaded, but the framework was compiled against {compiled}.
  advice: cudnn
  patterns:
    - 'loaded runtime cudnn library: <loaded>~compiled with:? <compiled>'
    - 'compiled against \((?P<compiled>[\d,]{1,80})\) but found runtime version \((?P<loaded>[\d,]{1,80})\)'
    - 'compiled against <compiled> but linked against <loaded>'
    - 'found cudnn version <loaded>, but jax was built against version <compiled>'
    - 'outdated cudnn installation found\. version jax was built against: <compiled>.{0,60}?installed version: <loaded>'
cudnn-version:
  cause: cudnn-version-mismatch
  patterns: ['cudnn version (?:mismatch|incompatibility)', 'cudnn_status_version_mismatch']
no-convolution-algorithm:
  cause: cudnn-version-mismatch
  likely: true
  say: XLA finds no algorithm for a convolution, as in TensorFlow 2.21 with cuDNN 9.3 to 9.5.
  fix: Install cuDNN 9.24 or later (`pip install 'nvidia-cudnn-cu12>=9.24'`), which needs compute capability 7.5.
  unless: [out-of-memory]
  patterns: ['autotuner could not find any supported configs for hlo:~cudnn-conv']
cuda-older-than-jax:
  cause: cuda-library-missing
  say: The CUDA libraries that JAX finds are older than those that it was built against.
  fix: Run `pip install -U 'jax[cuda12]'`, and take the system's CUDA off LD_LIBRARY_PATH.
  patterns: ['found cu(?!dnn)\w{1,80} version \d+, but jax was built against', 'outdated cu(?!dnn)\w{1,80} installation found']
unnamed-cudnn:
  cause: cudnn-missing
  patterns:
    - 'unable to load cudnn|cannot load symbol cudnn|could not find cudnn\w{1,80} in cudnn dso'
    - 'cudnn_status_sublibrary_loading_failed'
    - 'fatal error: cudnn\.h: no such file'
library-of-jax:
  cause: cuda-library-missing
  given: [jax]
  say: JAX cannot load {name}, most often because another CUDA comes first on LD_LIBRARY_PATH.
  fix: Run `unset LD_LIBRARY_PATH`, and `pip install -U 'jax[cuda12]'`, or cuda13.
  patterns: ['unable to load (?P<name>cublas|cufft|cusolver|cusparse|cupti)\. is it installed']
unnamed-cuda-library:
  cause: cuda-library-missing
  patterns: ['unable to load (?:cuda|cublas|cufft|cusolver|cusparse|cupti)\. is it installed', 'failed to open (?:lib)?nvrtc-builtins']
unnamed-libraries:
  cause: cuda-library-missing
  likely: true
  say: The framework finds the GPU, but cannot load one of CUDA's or cuDNN's libraries, and does not say which.
  fix: "`builder test --python PATH` names it. With pip's tensorflow[and-cuda], put each site-packages/nvidia/*/lib on LD_LIBRARY_PATH."
  unless: [cudnn-missing, mixed-cuda-libraries]
  patterns:
    - 'cannot dlopen some gpu libraries'
    - 'loadlibrary failed with error 126.{0,300}?providers_cuda'
    - 'failed to create cudaexecutionprovider|cuda_path is set but cuda wasnt able to be loaded'
no-runtime:
  cause: cuda-library-missing
  severity: warning
  likely: true
  say: TensorFlow says "cuda drivers" when it cannot load CUDA's runtime library. With no GPU, that is harmless.
  unless: [gpu-works, driver-missing, gpu-hidden]
  patterns: ['could not find cuda drivers on your machine']
tensorrt-versions:
  cause: tensorrt-version-mismatch
  say: TensorRT {loaded} is loaded, but the framework was linked against {compiled}.
  advice: tensorrt
  patterns:
    - 'loaded tensorrt <loaded> but linked tensorflow against tensorrt <compiled>\.? (?:it is required|tensorrt does not)'
    - 'compiled against (?:tensorrt )?version:? <compiled>,? but loaded:? <loaded>'
engine-versions:
  cause: tensorrt-version-mismatch
  say: The engine was built by TensorRT {compiled}, and is being loaded by {loaded}.
  advice: tensorrt
  patterns: ['expecting library version <loaded> got <compiled>']
engine-for-another-gpu:
  cause: tensorrt-version-mismatch
  say: The engine was built on a GPU of compute capability {built}, and this one has {here}.
  fix: Build the engine again on the GPU that will run it.
  patterns: ['generated on an incompatible device, expecting compute <here> got compute <built>']
tensorrt-version:
  cause: tensorrt-version-mismatch
  patterns:
    - 'incompatible tensorrt (?:major )?version'
    - 'engine plan file is not compatible with this version'
    - 'version tag does not match|magic tag does not match|serialization assertion (?:std|safe)versionread'
    - 'tensorrt library mismatch|libnvinfer[\w.]{0,80}: undefined symbol|symbol:? createinfer\w{1,80}'
unnamed-tensorrt:
  cause: tensorrt-missing
  unless: [cuda-library-missing, cudnn-missing]
  patterns:
    - 'getinferlibversion symbol not found'
    - 'tensorflow has not been built with tensorrt support'
    - 'loadlibrary failed with error 126.{0,300}?providers_tensorrt|please install tensorrt libraries'
    - 'no module named tensorrt(?!_llm)'
tensorrt-of-tensorflow:
  cause: tensorrt-missing
  severity: warning
  given: [uses-tensorrt]
  patterns: ['could not find tensorrt', 'cannot dlopen some tensorrt libraries']
