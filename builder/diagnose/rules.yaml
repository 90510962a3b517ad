# What programs say when something is wrong.
#
# A pattern is a regular expression in lower case. Spaces and quotes count neither in it nor in the log, so that wrapping
# makes no difference; ~ stands for up to 80 characters, and <name> for a version that `say` can use.
# {nvidia} stands for the name, up to its first dot, of a library in probes/nvidia_libraries.py.
#
# cause: from causes.yaml. A rule without one only supplies a fact, to other rules or to the code that reasons from it.
# severity: error, unless given. likely: the log cannot settle it. say, fix: in place of the cause's title and fix.
# given: needs one of these rules to match too. unless: is dropped where one of these rules matches or causes is found.
# Of several rules for one cause, the first that matches speaks.

# Facts

tensorflow: {patterns: [tensorflow, dso_loader]}
torch: {patterns: [torch]}
jax: {patterns: ['jaxlib', 'jax\._src', '/jax/']}
onnxruntime: {patterns: [onnxruntime]}
macos: {patterns: ['/users/[\w.-]+/(?:\.pyenv|library|miniconda|anaconda|opt|miniforge)', '/opt/homebrew/', '\.dylib', '/library/frameworks/']}
bundle:
  patterns: ['pyinstaller', 'pyimod\d', '[\\/]_mei\w{4,}', 'failed to execute script', '[\\/]dist[\\/][\w.-]+[\\/]_internal']
gpu-works:
  patterns:
    - 'created (?:tensorflow )?device \(?[/\w:]*gpu:\d'
    - 'num gpus(?: available)?:? [1-9]'
    - 'physicaldevice\(name=/physical_device:gpu'
    - 'adding visible gpu devices: \d'
failed-build:
  patterns: ['returned a non-zero code', 'did not complete successfully', 'executor failed running', 'this build step failed']
unloaded:
  patterns:
    - '<library>:? cannot open shared object'
    - '(?:could not|couldnt|cannot|unable to|failed to|error) (?:load|open|locate|find|dlopen|loading|opening)(?: the)?(?: dynamic| cuda| shared| dynlib/dll)?(?: library| module| libraries)?:? (?:any of \{)?(?:[\w:.-]*[\\/][\w\\/.()-]*?)?<library>(?![\w.,]*(?:[;.]?(?:dl)?error:|with error:) (?!(?P=library))(?:lib|/))'
    - '<library>(?:\[0-9\]|\.\*|\.\*\[0-9\])?,? (?:is |was )?(?:not found|missing|could not be (?:found|loaded)|cannot be (?:found|loaded))'
    - '<library> => not found'
    - 'depends on <library>'
    - 'dynamic library \(<library>\)'
    - 'library not loaded: @rpath/<library>'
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
uses-tensorrt:
  patterns:
    - '(?:getinferlib|createinfer|getpluginregistry|initlibnvinfer)\w* symbol not found'
    - '(?:importerror|oserror|filenotfounderror|runtimeerror):~(?:nvinfer|nvonnxparser|nvparsers)'
    - 'while loading shared libraries: (?=libnv){nvidia}\.'
    - 'providers_tensorrt|tensorrtexecutionprovider|trt_convert'
other-tensorrt: {patterns: ['[\\/]tensorrt-(?P<major>\d\d?)\.\d']}

# Builds

disk-full:
  cause: disk-full
  patterns: ['no space left on device', '(?:not|dont have) enough free space', 'disk quota exceeded']
  unless: [shared-memory-small]
hash-mismatch:
  cause: hash-mismatch
  patterns: ['hash (?:sum )?mismatch', 'do not match the hashes']
certificate:
  cause: certificate-untrusted
  given: [failed-build]
  patterns: ['certificate verif', 'certificate is not trusted', 'invalid peer certificate', 'unknownissuer']
deleted-tag:
  cause: base-image-deleted
  say: The tag nvidia/cuda:{tag} is not in its registry.
  patterns:
    - 'nvidia/cuda(?:gl)?:<tag>:? not found'
    - 'nvidia/cuda(?:gl)?:<tag>:?~(?:manifest unknown|no such manifest)'
    - 'reading manifest <tag> in [\w./]*nvidia/cuda'
    - 'no such manifest: [\w./]*nvidia/cuda:<tag>'
    - 'tag <tag> not found in repository [\w./]*nvidia/cuda'
deleted-image:
  cause: base-image-deleted
  patterns:
    - 'manifest unknown'
    - 'manifest for~not found'
    - 'failed to resolve source metadata for.{0,200}?: not found'
    - 'nvidia/cuda@sha256:\w+: not found'
    - 'is not in its registry, which deletes old tags'
rotated-key:
  cause: apt-key-rotated
  say: The image lacks the key 3bf863cc (A4B469963BF863CC), which has signed NVIDIA's CUDA repository since April 2022.
  patterns: ['a4b469963bf863cc(?<=no_pubkeya4b469963bf863cc)', 'missing key eb693b3035cd5710e231e123a4b469963bf863cc']
unsigned-cuda-repository:
  cause: apt-key-rotated
  likely: true
  unless: [other-key]
  patterns: ['compute/cuda/repos/~is (?:not|no longer) signed', 'public key for (?:cuda|libcudnn|libnccl)~is not installed']
other-key:
  cause: apt-key-unknown
  patterns: ['no_pubkey (?!a4b469963bf863cc)', 'wrong key:', 'signatures were invalid']
unsigned:
  cause: apt-key-unknown
  unless: [apt-key-rotated]
  patterns: ['release is not signed']
machine-learning-repository:
  cause: nvidia-repository-gone
  patterns: ['(?:failed to fetch|e: the repository)~machine-learning/repos', 'download failed:~machine-learning/repos']
refused:
  cause: download-refused
  given: [failed-build]
  patterns: ['40[137].{0,3}(?:unauthorized|forbidden|proxy auth)', 'http error 40[137]']
conda-package:
  cause: conda-package-missing
  patterns: ['download failed:.{0,200}?(?:conda|bz2): http error 404']
no-network:
  cause: download-failed
  given: [failed-build]
  unless: [wheel-build-failed]
  patterns:
    - 'download failed|could not (?:resolve|connect)|temporary failure|timed out|connection (?:refused|reset)'
    - 'proxyerror|newconnectionerror|max retries exceeded|request failed|is unreachable'
not-fetched:
  cause: download-failed
  given: [failed-build]
  unless: [wheel-build-failed, apt-version-not-found, apt-dependency-conflict]
  patterns: ['failed to (?:fetch|download)', 'does not have a release file']
apt-version:
  cause: apt-version-not-found
  say: apt finds no version {version} of {package}.
  patterns: ['version (?P<version>\d[\w.+\x7e*:-]*?) for (?P<package>[\w.+-]+?) was not found']
apt-package:
  cause: apt-version-not-found
  say: apt finds no package {package}.
  patterns:
    - 'unable to locate package (?P<package>[\w.+-]+?)(?=e:|the command|error|-{4}|[^\w.+-]|$)'
    - 'e: package (?P<package>[\w.+-]+?) has no installation candidate'
apt-held:
  cause: apt-dependency-conflict
  say: apt would have to change {package}, which the base image holds.
  patterns: ['held packages will be changed: (?P<package>[a-z-]+\d*).{0,2000}?held packages were changed']
apt-unmet:
  cause: apt-dependency-conflict
  say: "{package} needs exactly version {version} of {other}, and apt has chosen another."
  patterns: ['(?P<package>(?:libnv|libcu|libnccl|cuda|tensorrt)[\w.+-]*) : depends: (?P<other>[\w.+-]+) \(= (?P<version>[\w.+\x7e:-]+)\) but']
apt-conflict:
  cause: apt-dependency-conflict
  patterns:
    - 'held packages were changed'
    - 'packages were downgraded and -y was used'
    - 'have unmet dependencies|unmet dependencies\. try|you have held broken packages'
wheel-build:
  cause: wheel-build-failed
  given: [failed-build]
  patterns: ['failed to build(?!:)']
wheel-not-found:
  cause: wheel-not-found
  patterns: ['no matching distribution found', 'no solution found when resolving']

# The container engine and the driver

no-toolkit:
  cause: container-toolkit-missing
  say: The container engine cannot hand a GPU to a container without the NVIDIA Container Toolkit.
  patterns:
    - 'could not select device driver'
    - 'unknown (?:or invalid )?runtime (?:name|specified):? nvidia'
    - 'unresolvable cdi devices|stat nvidia\.com/gpu='
    - 'failed to discover gpu vendor from cdi'
    - 'nvidia-container-(?:runtime|toolkit|cli)[\w-]*\\*:? (?:executable file not found|no such file)'
    - 'no runtime for nvidia is configured|runtimehandler nvidia not supported|runtime nvidia not found'
driver-in-image:
  cause: driver-in-image
  patterns: ['mount error: file creation failed:.{0,300}?(?:libnvidia-|libcuda|libdxcore|nvidia-smi)[\w.-]*: file exists']
kernel-and-library:
  cause: driver-library-mismatch
  say: The driver's kernel module is {kernel}, but its libraries are {libraries}.
  patterns:
    - 'kernel version <kernel> does not match dso version <libraries>'
    - 'client has the version <libraries>, but~kernel module has the version <kernel>'
driver-mismatch:
  cause: driver-library-mismatch
  patterns:
    - 'driver/library version mismatch|nvml_?error_?lib_?rm_?version_?mismatch|rm has detected an nvml/rm version mismatch'
    - 'forward compatibility was attempted|compat_?not_?supported_?on_?device'
    - 'unsupported display driver / cuda driver combination|system_?driver_?mismatch'
    - '(?:cuda|cuinit|cudagetdevicecount)~error[ :=(]*80[34](?!\d)'
image-needs-cuda:
  cause: driver-too-old
  say: The image needs a driver for CUDA {wanted}, and the host's is older.
  patterns: ['unsatisfied condition: cuda(?:>|\\+u003e)=<wanted>']
driver-offers-cuda:
  cause: driver-too-old
  say: The driver goes up to CUDA {offered}, which is older than the framework's.
  patterns: ['driver on your system is too old \(found version (?P<offered>\d{4,5})']
driver-older-than-ptx:
  cause: driver-too-old
  patterns:
    - 'ptx was compiled with an unsupported toolchain|unsupported_?ptx_?version'
    - 'this container was built for nvidia driver release'
    - 'unsatisfied condition: (?:driver|brand)'
    - 'requires a newer (?:cuda )?driver|call_?requires_?newer_?driver'
driver-insufficient:
  cause: driver-too-old
  likely: true
  say: The driver is older than this CUDA. A machine or container with no driver at all says the same.
  unless: [driver-missing]
  patterns: ['driver version is insufficient', 'cuda_?error_?insufficient_?driver', 'insufficient cuda driver']
driver-older-than-ptxas:
  cause: driver-too-old
  severity: warning
  say: The driver is older than ptxas, so XLA compiles more slowly. The results are the same.
  patterns: ['which is older than the (?:ptxas cuda|ptx compiler) version']
driver-stub:
  cause: driver-missing
  say: The libcuda that was loaded is CUDA's stub, not a driver. Take the stubs folder off the library path.
  patterns: ['driver is a stub library', 'cuda_?error_?stub_?library', 'cuinit: unknown error \((?:-1|34)\)']
no-fabric-manager:
  cause: fabric-manager-missing
  patterns:
    - 'system not yet initialized|cuda_?error_?system_?not_?ready'
    - '(?:cuda|cuinit|cudagetdevicecount)~error[ :=(]*802(?!\d)'
unknown-error-at-start:
  cause: driver-stuck
  likely: true
  unless: [driver-missing, driver-library-mismatch]
  patterns:
    - 'cuda unknown error - this may be due to'
    - '(?:cuinit|cudagetdevicecount)~(?:cuda_?error_?unknown|(?:error|returned)[ :=(]*999(?!\d))'
no-driver:
  cause: driver-missing
  patterns:
    - 'found no nvidia driver'
    - 'nvidia driver was not detected'
    - 'cuinit~(?:\(303\)|error 303)'
    - '/dev/nvidia0 does not exist|/proc/driver/nvidia/version does not exist'
    - 'couldnt communicate with the nvidia driver|couldnt find libnvidia-ml'
    - 'nvml~driver not loaded|nvml shared library not found|nvmlerror_(?:librarynotfound|drivernotloaded)'
    - 'unable to find libcuda\.so|cuda driver library cannot be found'
    - 'wsl environment detected but no adapters were found'
no-driver-for-triton:
  cause: driver-missing
  unless: [no-driver-link]
  patterns: ['libcuda\.so cannot found']
no-nvidia-smi:
  cause: driver-missing
  likely: true
  unless: [gpu-works]
  patterns: ['nvidia-smi:? (?:command |executable file )?not found', 'nvidia-smi is not recognized']
nvml-lost:
  cause: gpu-access-lost
  likely: true
  patterns: ['failed to initialize nvml: unknown error']
hiding-variable:
  cause: gpu-hidden
  say: CUDA_VISIBLE_DEVICES is empty or -1, which hides every GPU.
  patterns: ['cuda_visible_devices is set to (?:an empty string|-1)']
no-device:
  cause: gpu-hidden
  likely: true
  say: The driver answers but offers no GPU, as when CUDA_VISIBLE_DEVICES hides it.
  unless: [driver-missing, driver-library-mismatch, driver-too-old, fabric-manager-missing, driver-stuck]
  patterns:
    - 'no cuda-capable device|no cuda gpus are available|cuda_?error_?no_?device|no visible gpu devices'
    - 'invalid device ordinal|device >= 0 && device < num_gpus'

# Libraries. Those that do not load are in libraries.py.

protobuf:
  cause: python-dependency-drift
  say: protobuf is too new for code that was generated for protobuf 3.
  fix: Run `pip install 'protobuf<3.21'`, or move to a release that supports protobuf 4.
  patterns: ['descriptors cannot (?:not )?be created directly']
numpy-2:
  cause: python-dependency-drift
  say: NumPy 2 is installed, and a module was built for NumPy 1.
  fix: Run `pip install 'numpy<2'`, or move to a release that was built for NumPy 2.
  patterns:
    - 'compiled using numpy 1\.x cannot be run'
    - '_array_api not found'
    - 'was removed in the numpy 2\.0 release'
    - 'numpy\.dtype size changed, may indicate binary incompatibility\. expected 96'
numpy-aliases:
  cause: python-dependency-drift
  say: NumPy 1.24 removed an alias that this code uses.
  fix: Run `pip install 'numpy<1.24'`.
  patterns: ['module numpy has no attribute (?:object|bool|int|float|typedict)']
other-drift:
  cause: python-dependency-drift
  likely: true
  say: NumPy or protobuf is of another version than a module was built for.
  patterns:
    - 'numpy\._?core\.(?:multiarray|umath|_multiarray_umath) failed to import|runtimeerror: numpy is not available'
    - 'cannot import name \w+ from google\.protobuf|protobuf gencode/runtime versions|messagefactory object has no attribute getprototype'
    - 'cannot convert a symbolic tensor~to a numpy array'
old-nvjitlink:
  cause: mixed-cuda-libraries
  say: A library needs nvJitLink {major}.{minor} or later, and an older libnvJitLink is loaded first.
  patterns: ['symbol:? __nvjitlink[a-z]+_(?P<major>\d+)_(?P<minor>\d+)']
mixed-versions:
  cause: mixed-cuda-libraries
  say: "{first} and {second} are of different releases."
  patterns:
    - '(?P<first>lib(?:cu|nv|torch)[\w-]+\.so[\d.]*): (?:undefined )?symbol.{0,300}?version (?P<second>{nvidia}\.so[\d.]*\d)'
    - '(?P<second>{nvidia}\.so[\d.]*): version lib[\w.]+ not found \(required by.{0,200}?(?P<first>lib[\w-]+\.so[\d.]*)\)'
mixed-symbol:
  cause: mixed-cuda-libraries
  patterns:
    - 'undefined (?:symbol:|reference to) (?:nccl|nvrtc|cublas|cudnn|cusparse|cusolver|cupti|cuda[a-z])'
    - 'lib(?:cublas|cudnn|cusparse|cusolver|cufft)[\w.]*: undefined symbol'
    - 'not defined in file {nvidia}\.'
    - 'winerror 127~error loading.{0,200}?(?:cublas|cudnn|cusparse|cusolver)\w*\.dll'
    - 'cudnn_status_sublibrary_version_mismatch'
damaged:
  cause: library-damaged
  patterns: ['(?!libcuda\.|libnvidia){nvidia}\.[\w.-]+: (?:file too short|invalid elf header)']
cudnn-versions:
  cause: cudnn-version-mismatch
  say: cuDNN {loaded} is loaded, but the framework was compiled against {compiled}.
  patterns:
    - 'loaded runtime cudnn library: <loaded>~compiled with:? <compiled>'
    - 'compiled against \((?P<compiled>[\d,]+)\) but found runtime version \((?P<loaded>[\d,]+)\)'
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
  patterns: ['found cu(?!dnn)\w+ version \d+, but jax was built against', 'outdated cu(?!dnn)\w+ installation found']
unnamed-cudnn:
  cause: cudnn-missing
  patterns:
    - 'unable to load cudnn|cannot load symbol cudnn|could not find cudnn\w+ in cudnn dso'
    - 'cudnn_status_sublibrary_loading_failed'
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
  patterns:
    - 'loaded tensorrt <loaded> but linked tensorflow against tensorrt <compiled>\.? (?:it is required|tensorrt does not)'
    - 'compiled against (?:tensorrt )?version:? <compiled>,? but loaded:? <loaded>'
engine-versions:
  cause: tensorrt-version-mismatch
  say: The engine was built by TensorRT {compiled}, and is being loaded by {loaded}.
  patterns: ['expecting library version <loaded> got <compiled>']
tensorrt-version:
  cause: tensorrt-version-mismatch
  patterns:
    - 'incompatible tensorrt (?:major )?version'
    - 'engine plan file is not compatible with this version'
    - 'version tag does not match|magic tag does not match|serialization assertion (?:std|safe)versionread'
    - 'tensorrt library mismatch|libnvinfer[\w.]*: undefined symbol|symbol:? createinfer\w+'
unnamed-tensorrt:
  cause: tensorrt-missing
  unless: [cuda-library-missing, cudnn-missing]
  patterns:
    - 'getinferlibversion symbol not found'
    - 'tensorflow has not been built with tensorrt support'
    - 'loadlibrary failed with error 126.{0,300}?providers_tensorrt|please install tensorrt libraries'
    - 'no module named tensorrt'
unused-tensorrt:
  cause: tensorrt-missing
  severity: info
  say: TensorFlow looks for TensorRT at every import. This is harmless unless you use TF-TRT.
  patterns: ['could not find tensorrt', 'cannot dlopen some tensorrt libraries']

# The GPU and the build. Comparing capabilities is in capability.py.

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
toolkit-versions:
  cause: toolkit-version-mismatch
  say: nvcc is of CUDA {toolkit}, but PyTorch was built with {built}.
  patterns:
    - 'detected cuda version \(<toolkit>\) mismatches the version that was used to compile pytorch \(<built>'
    - 'compilation tools, release <toolkit>.{0,3000}?pytorch binaries were compiled with cuda <built>'
    - 'installed cuda version <toolkit> does not match the version torch was compiled with <built>'
toolkit-version:
  cause: toolkit-version-mismatch
  patterns:
    - 'version of cuda that does not match the version used to compile'
    - 'mismatches the version that was used to compile'
    - 'pytorch and torch\w+ were compiled with different cuda'
toolkit-minor:
  cause: toolkit-version-mismatch
  severity: warning
  say: nvcc is of CUDA {toolkit}, and PyTorch was built with {built}. Within one major, that usually works.
  patterns: ['detected cuda version \(<toolkit>\) has a minor version mismatch with the version that was used to compile pytorch \(<built>']
no-toolkit-folder:
  cause: cuda-home-missing
  say: The build finds no nvcc, since CUDA_HOME is unset or does not name one folder with a toolkit.
  patterns:
    - 'cuda_home (?:environment variable )?(?:is not set|does not exist|not found)'
    - 'no such file or directory:~bin/nvcc'
    - 'nvcc(?:\.exe)?(?: failed)?:? (?:command not found|not found|no such file|was not found)'
    - 'nvcc binary could not be located|no cmake_cuda_compiler could be found|failed to find nvcc|could not find nvcc'
    - 'fatal error: cuda(?:_runtime(?:_api)?)?\.h: no such file'
no-libdevice:
  cause: libdevice-missing
  patterns: ['libdevice not found', 'libdevice is required by this hlo module', 'libdevice\.10\.bc:? (?:error|not found|no such|not a dir)']
no-libdevice-folder:
  cause: libdevice-missing
  severity: warning
  patterns: ['cant find libdevice directory']
faulty-ptxas:
  cause: ptxas-missing
  say: XLA refuses ptxas 12.3.103, which has a bug.
  patterns: ['ptxas 12\.3\.103 has a bug']
no-ptxas:
  cause: ptxas-missing
  patterns:
    - 'failed to launch ptxas.{0,200}?(?:filesystem|file system)'
    - '(?:error|not_found|internal):~couldnt (?:invoke|find a suitable version of) ptxas(?!.{0,200}relying on driver)'
    - 'no ptx compilation provider is available|cannot find ptxas|couldnt find ptxas|bin/ptxas not found|ptxas was searched in'
ptxas-left-to-the-driver:
  cause: ptxas-missing
  severity: warning
  say: There is no ptxas, so the driver compiles in its place. That is slower, and fails for some of XLA's work.
  patterns: ['cant find ptxas binary', 'couldnt invoke ptxas', 'failed to launch ptxas', 'couldnt get ptxas(?:/nvlink)? version', 'relying on driver to perform ptx compilation']
no-compiler:
  cause: compiler-missing
  patterns: ['failed to find c compiler', 'no working c\+\+ compiler found', 'python\.h: no such file']
no-driver-link:
  cause: driver-link-missing
  patterns: ['cannot find -lcuda(?!rt|devrt)', 'libcuda\.so cannot found!(?:\\n)?possible files']

# Memory

shared-memory:
  cause: shared-memory-small
  patterns: ['insufficient shared memory|out of shared memory', 'unable to write to file </torch_', 'shared memory segment /dev/shm/nccl']
allocation-failed:
  cause: out-of-memory
  patterns:
    - '(?:cuda|cuda error:|error \(2\) :|cuda failure 2:|resource_exhausted:) out of memory'
    - 'oom when allocating|cupy\.cuda\.memory\.outofmemoryerror|cuda_error_out_of_memory|cudaerrormemoryallocation'
    - 'cu(?:blas|dnn)_status_alloc_failed'
handle-failed:
  cause: out-of-memory
  likely: true
  say: cuDNN or cuBLAS could not start, and nothing in the log blames a version. Most often the GPU's memory is full.
  unless: [any-other]
  patterns:
    - 'cu(?:blas|dnn|solver)_status_(?:internal_error|not_initialized)'
    - 'failed to get convolution algorithm|dnn library initialization failed|blas x?s?gemm launch failed'
    - 'unable to find a valid cudnn algorithm|failed to allocate memory for requested buffer'

noise:
  cause: none
  severity: info
  say: These lines are harmless.
  patterns:
    - 'numa node read from sysfs|could not (?:identify|open file to read) numa node|built (?:with|without) numa support'
    - 'onednn custom operations are on|tensorflow binary is optimized|your cpu supports instructions|wasnt compiled to use'
    - 'unable to register cu\w+ factory|computation placer already registered'
    - 'some nodes were not assigned to the preferred execution providers|memcpy nodes are added to the graph'
    - 'all log messages before absl::initializelog|not creating xla devices|none of the mlir optimization passes'
    - 'tensorfloat-32 will be used|is not a recognized feature for this target|this is not a failure, but'
