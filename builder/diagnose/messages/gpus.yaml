# Whether the build suits the GPU. The rules without a cause are judged in capability.py and targets.py.

card:
  patterns:
    - 'with cuda capability sm_<sm>'
    - 'which is of (?:cuda|compute) capability (?:\(cc\) )?<capability>'
    - 'compatible with compute capability <capability>'
    - 'compute ?capability:? <capability>'
    - 'your current gpu is <sm>'
    - 'major: (?P<major>\d\d?) minor: (?P<minor>\d)'
    - '(?P<name>(?:geforce )?(?:rtx|gtx) \d{3,4}|tesla [kmpv]\d{2,3}|nvidia [hb][12]00)'
gpu-code:
  patterns:
    - 'supports cuda capabilities (?P<codes>(?:(?:sm|compute)_\d{2,3}[af]? )+)'
    - 'minimum and maximum cuda capability supported by this version of pytorch is \((?P<lowest>\d+\.\d)\) - \((?P<highest>\d+\.\d)\)'
    - 'supports the following ccs?:? - <lowest>'
    - '- <built_for> which supports hardware cc'
no-code:
  patterns:
    - 'no kernel image is available'
    - 'cuda_?error_?no_?(?:binary_for_gpu|kernelimagefordevice)'
    - 'is not compatible with the current pytorch'
    - 'minimum and maximum cuda capability supported'
    - 'supports the following ccs'
    - 'mismatched gpu architecture'
    - 'the ccs this version of pytorch was built for'
    - 'named symbol not found at line \d+ in file~ops\.cu'
    - 'has no device code compatible with cuda arch'
    - 'cudnn_status_(?:not_supported_)?arch_mismatch|cublas_status_arch_mismatch'
    - '(?:cuda error|failed|error \(\d+\)):? invalid device function'
# A suffix is not told from the next line's first letter, except for the targets that can have one.
refused-target:
  patterns:
    - 'unsupported gpu architecture (?:compute|sm)_(?P<target>1[0-2]\d|[2-9]\d)(?P<suffix>(?<=90)a|(?<=1\d\d)(?:a|f(?!ail|atal|ile))|)'
    - 'nvcc fatal : value (?:sm|compute)_(?P<target>1[0-2]\d|[2-9]\d)(?P<suffix>[af]?) is not defined for option'
    - 'unknown cuda arch \((?P<target>1[0-2]\.\d|[2-9]\.\d)(?P<suffix>[af]?)'
unknown-to-tensorrt:
  patterns:
    - 'target gpu sm <sm> is not supported by this tensorrt'
    - 'unsupported sm: 0x(?P<major>\d)0(?P<minor>\d)'
    - 'unsupported sm: 0x[a-f]'
unknown-architecture:
  patterns:
    - 'value(?<!nvccfatal:value) (?:sm|compute)_<sm>[af]? is not defined for option'
    - 'unsupported cuda architecture:? sm_?<sm>'
    - 'computecapability not supported'
    - 'ptxas does not support cc <capability>'
    - 'sm_<sm>a? is not a recognized processor'
    - 'nvrtc: error: invalid value for --gpu-architecture'
    - 'ptxas too old'
    - 'ptx version [\d.]{1,80} does not support target sm_<sm>'
compiles-ptx:
  patterns: ['was not built with cuda kernel binaries compatible']
flash-attention-needs-ampere:
  cause: gpu-too-old
  say: FlashAttention needs an Ampere GPU or later, of compute capability 8.0.
  fix: Use another attention, such as `attn_implementation="sdpa"` in Transformers, or uninstall flash-attn.
  patterns: ['flashattention only supports ampere', 'flash attention (?:2 )?(?:currently )?only supported for compute capability >= 8']
xformers-below-card:
  cause: gpu-too-new
  say: This xformers has no attention for a GPU of compute capability {capability}.
  fix: Run `pip uninstall xformers`, so that the program uses PyTorch's attention, or install a release that knows the GPU.
  patterns: ['but your gpu has capability \((?P<capability>1\d,\d)\) \(too new\)']
xformers-above-card:
  cause: gpu-too-old
  likely: true
  say: This xformers has no attention for these inputs on a GPU of compute capability {capability}.
  fix: Use float16, or run `pip uninstall xformers`, so that the program uses PyTorch's attention.
  patterns: ['but your gpu has capability \((?P<capability>[3-7],\d)\) \(too old\)']
hopper-kernel-elsewhere:
  cause: gpu-too-new
  likely: true
  say: A FlashAttention 3 kernel, which is for Hopper alone, was started on another GPU, as xformers does on an RTX 50.
  fix: Install a later xformers with its PyTorch, or uninstall it, or choose another attention backend.
  patterns: ['hopper[\\/]flash_fwd_launch_template\.h:\d+\): (?:invalid argument|no kernel image)']
container-below-card:
  cause: gpu-too-new
  say: NVIDIA's container is older than the GPU.
  fix: Use a later tag of it.
  patterns: ['gpu, which is not yet supported in this version of the container']
toolkit-below-card:
  cause: gpu-too-new
  say: Kernels for this GPU need CUDA {wanted} or later, and the toolkit or PyTorch is of an older one.
  patterns: ['sm 1\d\.x requires cuda >= <wanted>']
card-below-minimum:
  cause: gpu-too-old
  patterns:
    - 'no longer supports this gpu because it is too old'
    - 'minimum required cuda capability is'
    - 'too old to be supported by the triton'
    - 'not compatible with devices with sm < \d'
    - 'only supports sm\d\d and above|cuda gpu is too old'
    - 'cuda architectures before \d\d are not supported|only supported for sm_\d\d and up'
kernels-above-card:
  cause: gpu-too-old
  likely: true
  unless: [any-other]
  patterns: ['requires gpus with sm\d\d or higher', 'requires \.target sm_\d{2,3} or higher']
ctranslate2-type:
  cause: compute-type-unsupported
  say: CTranslate2 cannot compute with {type} on this device.
  fix: Choose another `compute_type`, such as "float32", or "int8" on a CPU or a GTX 10. If you meant a GPU, check `device`.
  patterns: ['requested (?P<type>\w{4,14}?) compute type, but the target device or backend do not support']
ctranslate2-cublas:
  cause: compute-type-unsupported
  say: cuBLAS refuses the number type, as it does CTranslate2's int8 on an RTX 50.
  fix: Set `compute_type` to "float16", or install a later ctranslate2.
  patterns: ['cublas failed with status cublas_?status_?not_?supported']
quantization-for-later-card:
  cause: compute-type-unsupported
  say: The model's quantization needs sm_{lowest}, and the GPU is the older sm_{card}.
  fix: Use the model unquantized, or in a quantization for this GPU, such as GPTQ.
  patterns: ['not supported for the current gpu\. min(?:imum)? capability: (?P<lowest>\d{2,3})\. current capability: (?P<card>\d{2,3})']
no-bfloat16:
  cause: compute-type-unsupported
  say: bfloat16 needs a GPU of compute capability 8.0, and this one is older.
  fix: Use float16 or float32, as with `--dtype half` in vLLM, or `fp16=True` in place of `bf16=True` in Transformers.
  patterns:
    - 'bfloat16 is only supported on gpus with|bf16 is only supported on a100'
    - 'current cuda device does not support bfloat16|setup doesnt support bf16'
    - 'feature~bf16~requires \.target sm_80'
no-fp8:
  cause: compute-type-unsupported
  say: This fp8 type (e4m3) needs a GPU of compute capability 8.9, and this one is older.
  fix: Use the model in float16 or bfloat16, in fp8_e5m2, or in another quantization, and do not keep the KV cache in fp8.
  patterns:
    - 'fp8e4nv (?:data type is )?not supported'
    - 'f8e4m3\w{0,4} is only supported on compute capability'
    - 'fp8~only supported on gpus with compute capability|capability 8\.9 or higher required for fp8'
    - '_scaled_mm is only supported on cuda devices with'
other-type:
  cause: compute-type-unsupported
  likely: true
  unless: [any-other]
  patterns: ['error: cublas_status_not_supported', 'cutlassf: no kernel found to launch', 'tf32 requires ampere']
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
  patterns:
    - 'cuda-enabled jaxlib is not installed'
    # A CUDA build says the same of ROCm.
    - 'xla_extension(?<!rocm:modulejaxlib\.xla_extension) has no attribute gpuallocatorconfig'
    - 'backend cuda is not in the list of known backends'
llama-cpp-without-cuda:
  cause: cpu-only-build
  say: This llama.cpp was built without CUDA.
  fix: >-
    Build it with -DGGML_CUDA=ON. For the Python package, run
    `CMAKE_ARGS=-DGGML_CUDA=ON pip install --force-reinstall --no-cache-dir llama-cpp-python`.
  patterns: ['not compiled with gpu offload support', 'llama\.cpp was compiled without (?:gpu )?support']
companion-beside-cpu-torch:
  cause: cpu-only-build
  likely: true
  say: A package needs PyTorch's CUDA libraries, and this PyTorch has none.
  unless: [image-extension-only]
  patterns: ['lib(?:torch|c10)_cuda\.so: cannot open shared']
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
  unless: [bitsandbytes-setup]
  patterns:
    - '(?:not compiled with|compiled without|not built with) (?:gpu|cuda) support'
    - 'could not run (?:torchvision|aten)::[\w.]{1,80} with arguments from the cuda backend'
    - 'tensorflow binary was not built with cuda|cuda execution provider is not enabled in this build'
