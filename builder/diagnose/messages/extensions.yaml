# Compiled packages that do not fit the framework beside them. companions.py names the package and what would fit.

installed-torch:
  patterns:
    - 'torch version:? \(?<torch>'
    - 'torch: <torch>'
image-extension-only:
  patterns: ['failed to load image python extension']
companion-cudas:
  cause: extension-abi-mismatch
  advice: companion-cudas
  patterns:
    - 'pytorch has cuda version[=:]? <torch_cuda> (?:and|whereas) (?P<package>torch[a-z]{2,10}?) has cuda version[=:]? <package_cuda>'
# xformers only warns, and the program may go on to fail for another reason.
xformers-versions:
  cause: extension-abi-mismatch
  advice: companion-versions
  unless: [any-other]
  patterns: &xformers_versions
    - '(?P<package>xformers) was built for:~pytorch <wanted_torch>~\(you have <torch>'
companion-symbol:
  cause: extension-abi-mismatch
  advice: companion-of-file
  using: [installed-torch]
  patterns:
    # torchvision only warns of its image.so.
    - ': undefined(?<!image\.so:undefined) symbol:? (?:_z[a-z]{0,4}(?:2at|3c10|4c10d|5torch|6caffe2|8pybind11\w{0,30}?2at)|c10::|at::|torch::)'
    - ': undefined symbol:? (?:aoti_torch_|torch_[a-z]|thpvariable)'
    - '\): symbol not found(?::| in flat namespace) __z[a-z]{0,4}(?:2at|3c10|5torch)'
companion-operator:
  cause: extension-abi-mismatch
  advice: companion-by-name
  using: [installed-torch]
  patterns:
    - 'operator (?P<package>torch[a-z_]{2,12}|xformers|sgl_kernel)::\w{1,60}? does not exist'
    - 'no such operator (?P<package>torch[a-z_]{2,12}|xformers)::'
    - 'partially initialized module (?P<package>torchvision).{0,200}? has no attribute extension'
    - 'your pytorch and (?P<package>torchvision) versions are incompatible'
    - 'pytorch and (?P<package>torch[a-z]{2,10}?) were compiled with different cuda'
symbol-of-tensorflow:
  cause: extension-abi-mismatch
  say: A compiled package, such as tensorflow-text or tensorflow-io, was built for another TensorFlow.
  fix: Install the package's release for this TensorFlow. That of tensorflow-text has the same major and minor version.
  unless: [tensorflow-io-warns]
  patterns: ['undefined symbol:? _z[a-z]{0,4}(?:10tensorflow|3tsl)']
tensorflow-io-warns:
  patterns: ['userwarning: (?:unable to load libtensorflow_io|file system plugins are not loaded)']
jax-plugin-versions:
  cause: extension-abi-mismatch
  say: JAX's CUDA plugin is {plugin}, and jaxlib is {jaxlib}. They must be the same.
  fix: Run `pip install 'jax[cuda{major}]=={jaxlib}'`, which installs the plugin of that version.
  patterns:
    - 'jax plugin jax_cuda(?P<major>\d\d)_plugin version <plugin>~not compatible with the installed jaxlib version <jaxlib>'
jax-parts:
  cause: extension-abi-mismatch
  say: jax, jaxlib and JAX's CUDA plugin are of different releases.
  fix: Uninstall jax, jaxlib and every jax-cuda package, then run `pip install 'jax[cuda12]'`, or cuda13.
  patterns:
    - 'mismatched pjrt plugin pjrt api version'
    - 'jaxlib\.xla_client has no attribute (?:register_custom|generate_pjrt)'
    - 'jaxlib (?:is )?version~(?:incompatible with jax version|this version of jax requires)'
    - 'unexpected pjrt_\w{1,60}? size: expected'
companion-that-does-not-load:
  cause: extension-abi-mismatch
  likely: true
  advice: companion-by-name
  using: [installed-torch]
  unless: [any-other]
  patterns:
    - 'could not load lib(?P<package>torchcodec)\.'
    - 'could not load any (?P<package>common_ops) library'
    - '(?P<package>xformers) (?:wasnt build with cuda support|cant load c\+\+/cuda extensions)'
    - 'could not load this library:.{0,200}?(?P<package>torch(?:audio|vision|text))'
    - 'winerror 127.{0,300}?(?P<package>torch(?:audio|vision|text))'
    - 'could not find module.{0,200}?lib(?P<package>torchaudio)\.pyd'
companion-module:
  cause: extension-abi-mismatch
  likely: true
  advice: companion-of-module
  using: [installed-torch]
  patterns: ['dll load failed while importing (?P<module>\w{1,40})']
operators-of-vllm:
  cause: extension-abi-mismatch
  likely: true
  say: vLLM's compiled operators are not loaded, as when it was built for another PyTorch.
  fix: Install vllm into a new environment and let it choose torch. Do not run it from inside a checkout of its source.
  unless: [any-other]
  patterns: ['_opnamespace (?:_c|_moe_c|_c_cache_ops) object has no attribute', 'modulenotfounderror: no module named vllm\._c']
library-of-another-torch:
  cause: extension-abi-mismatch
  likely: true
  unless: [image-extension-only]
  patterns: ['libtorch_cuda_(?:cu|cpp)\.so: cannot open shared']
xformers-versions-beside-an-error:
  cause: extension-abi-mismatch
  severity: warning
  advice: companion-versions
  patterns: *xformers_versions
image-extension:
  cause: extension-abi-mismatch
  severity: warning
  say: torchvision was built for another PyTorch, so torchvision.io cannot read images.
  fix: Uninstall torch and torchvision, then install both in one command from one index.
  patterns: ['torchvision/image\.so: undefined symbol']
companion-left-behind:
  cause: extension-abi-mismatch
  severity: warning
  advice: companion-versions
  patterns:
    - '(?P<package>torchvision|torchaudio|xformers|vllm) [\w.+]{3,30}? requires torch==<wanted_torch>~but you have torch <torch>'
torchao-skips:
  cause: extension-abi-mismatch
  severity: warning
  say: torchao {release} runs without its compiled kernels.
  advice: companion-by-name
  patterns: ['due to incompatible torch version <torch>~for (?P<package>torchao) version <release>']

bitsandbytes-shipped:
  patterns: ['available pre-compiled versions: (?P<shipped>(?:- \d\d\.\d ){1,20})']
bitsandbytes-binary:
  cause: extension-lacks-cuda-build
  advice: bitsandbytes
  using: [bitsandbytes-shipped]
  fix: &later_bitsandbytes >-
    Run `pip install -U bitsandbytes`, or install a PyTorch for a CUDA that it has. Unset BNB_CUDA_VERSION if it is set.
    `python -m bitsandbytes` shows what it looks for.
  patterns:
    - 'binary (?:not found )?at.{0,300}?libbitsandbytes_cuda(?P<cuda>1\d\d)'
    - 'required library version not found: libbitsandbytes_cuda(?P<cuda>1\d\d)'
    - 'libbitsandbytes_cuda(?P<cuda>1\d\d)\w{0,20}\.so: cannot open shared'
bitsandbytes-setup:
  cause: extension-lacks-cuda-build
  likely: true
  say: bitsandbytes cannot load its CUDA library, most often because it has none for PyTorch's CUDA.
  fix: *later_bitsandbytes
  unless: [cuda-library-missing, glibc-too-old, libstdcxx-too-old]
  patterns:
    - 'cuda setup failed despite (?:gpu|cuda) being available'
    - 'installed version of bitsandbytes was compiled without gpu support'
    - 'libbitsandbytes_cpu\.so: undefined symbol'
jax-plugin-of-another-release:
  cause: extension-abi-mismatch
  say: JAX's plugin for CUDA is of another release than jax and jaxlib.
  fix: Install all three at once, as `pip install --upgrade "jax[cuda12]"` does.
  patterns:
    - 'jax plugin configuration error.{0,900}?(?:attributeerror: module|importerror: cannot import name)'
    - 'jax plugin~is not compatible with the installed jaxlib'
