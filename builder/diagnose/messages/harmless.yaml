# Lines that alarm people and do no harm.

other-backend:
  cause: none
  severity: info
  say: JAX tries every kind of device. That it finds no TPU or ROCm is harmless.
  fix: Nothing needs doing. JAX_PLATFORMS=cuda stops it from looking.
  patterns: ['unable to initialize backend (?:tpu|rocm)']
architectures-of-this-gpu:
  cause: none
  severity: info
  say: This warning is harmless. PyTorch compiles for the GPUs that it sees.
  fix: Nothing needs doing. Setting TORCH_CUDA_ARCH_LIST to your GPU's capability quiets it.
  patterns: ['torch_cuda_arch_list is not set']
unused-tensorrt:
  cause: none
  severity: info
  say: TensorFlow looks for TensorRT at every import. This is harmless unless you use TF-TRT.
  unless: [uses-tensorrt]
  patterns: ['could not find tensorrt', 'cannot dlopen some tensorrt libraries']
triton-is-optional:
  cause: none
  severity: info
  say: This warning is harmless. The program runs without Triton's optional kernels.
  fix: Nothing needs doing, though a traceback may follow it.
  patterns: ['a matching triton is not available', 'triton not found; flop counting', 'no module named triton_kernels']
slower-way:
  cause: none
  severity: info
  say: This is harmless. The program has taken another way, which may be slower.
  patterns:
    - 'not enough sms to use max_autotune|torch was not compiled with flash attention|fast path is not available'
    - 'flashinfer is not available\. falling back|cannot use fa version \d|cannot use flashattention-2 backend'
    - 'custom all-?reduce is disabled|using default moe config|symmmemcommunicator: device capability'
    - 'doesnt support torch\.bfloat16\. falling back|weights have been automatically converted'
    - 'does not have native support for fp8|using pin_memory=false as wsl|fp16 is not supported on cpu'
    - 'tensorfloat32 tensor cores for float32|to properly utilize them, you should set|tensorfloat-32 \(tf32\) has been disabled'
    - 'need pytorch with cu\d{3} or higher to use optimized'
optional-part:
  cause: none
  severity: info
  say: This is harmless. The program looks for an optional part, and works without it.
  patterns:
    - 'nccl info~(?:libnccl-|plugin|libibverbs|no device found)'
    - 'gpu device discovery failed|failed to detect devices under /sys/class/drm'
    - 'async_io requires the dev libaio|cannot find -l(?:aio|cufile)|libcufile\.so: undefined reference'
    - 'specify the cutlass repo directory|sparse_attn requires a torch version'
    - 'failed to load image python extension|using untested triton version|we could not find ninja\.{1,2} falling back'
noise:
  cause: none
  severity: info
  say: These lines are harmless.
  patterns:
    - 'numa node read from sysfs|could not (?:identify|open file to read) numa node|built (?:with|without) numa support'
    - 'onednn custom operations are on|tensorflow binary is optimized|your cpu supports instructions|wasnt compiled to use'
    - 'unable to register cu\w{1,80} factory|computation placer already registered'
    - 'some nodes were not assigned to the preferred execution providers|memcpy nodes are added to the graph'
    - 'all log messages before absl::initializelog|not creating xla devices|none of the mlir optimization passes'
    - 'tensorfloat-32 will be used|is not a recognized feature for this target|this is not a failure, but'
    - 'delay kernel timed out|skipping the delay kernel|registers are spilled to local memory'
    - 'trying algorithm~is taking a while|omitted potentially buggy algorithm|rendezvous is aborting with status: out_of_range'
    - 'pthread_setaffinity_np failed|onnx model has been generated with int64 weights|logger passed into createinfer'
    - 'pynvml package is deprecated|pkg_resources is deprecated as an api|module is deprecated and will be removed'
    - 'destroy_process_group\(\) was not called|process group has not been destroyed|using gpu \d+ (?:as device used|to perform barrier)'
    - 'redirects are currently not supported|expandable_segments not supported|pytorch_cuda_alloc_conf is deprecated'
    - 'torch\.cuda\.amp\.\w{1,20}\(args\.\.\.\) is deprecated|typedstorage is deprecated|using torch\.load with weights_only=false'
    - 'attempting to run cublas, but there was no current cuda context|plan failed with a cudnnexception'
    - 'support for offline compilation for architectures prior to|there are no~version bounds defined for cuda'
    - 'cuda (?:forward|minor version) compatibility mode enabled|shmem allocation limit is set to the default'
    - 'cuda lazy loading is not enabled|will likely result in gpu under-utilization|setting omp_num_threads environment'
