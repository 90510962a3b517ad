# Compiling an extension, or a kernel at run time.

no-gpu-to-ask:
  cause: gpu-architectures-unset
  patterns:
    - 'arch_list\[-1\] \+= \+ptx'
    - '_get_cuda_arch_flags.{0,300}?indexerror'
    - 'no gpus found\. please specify|runtimeerror: no gpus found|no target compute capabilities'
    - 'is set to native, but no (?:nvidia )?gpu was detected'
    - 'unknown compute capability\. specify the target'
    - 'unsupported gpu architecture compute_(?!\d)'
toolkit-versions:
  cause: toolkit-version-mismatch
  say: nvcc is of CUDA {toolkit}, but PyTorch was built with {built}.
  advice: toolkit
  patterns:
    - 'detected cuda version \(<toolkit>\) mismatches the version that was used to compile pytorch \(<built>'
    - 'compilation tools, release <toolkit>.{0,3000}?pytorch binaries were compiled with cuda <built>'
    - 'installed cuda version <toolkit> does not match the version torch was compiled with <built>'
toolkit-version:
  cause: toolkit-version-mismatch
  patterns:
    - 'version of cuda that does not match the version used to compile'
    - 'mismatches the version that was used to compile'
headers-of-another-cuda:
  cause: toolkit-version-mismatch
  say: nvcc and the CUDA headers that it reads are of different releases.
  fix: Set CUDA_HOME to one whole toolkit. With pip's, install nvidia-cuda-nvcc and nvidia-cuda-runtime of one version.
  patterns: ['cuda compiler and (?:cuda )?toolkit headers are incompatible']
toolkit-minor:
  cause: toolkit-version-mismatch
  severity: warning
  say: nvcc is of CUDA {toolkit}, and PyTorch was built with {built}. Within one major, that usually works.
  patterns: ['detected cuda version \(<toolkit>\) has a minor version mismatch with the version that was used to compile pytorch \(<built>']
gcc-too-new:
  cause: host-compiler-unsupported
  say: This nvcc takes GCC up to {newest}, and the system's is newer.
  advice: gcc
  patterns: ['gcc versions later than (?P<newest>\d\d?) are not supported']
gcc-too-new-for-torch:
  cause: host-compiler-unsupported
  say: The C++ compiler is {found}, which is newer than CUDA {cuda} supports.
  patterns: ['\(<found>\) is greater than the maximum required version by cuda <cuda>']
glibc-too-new:
  cause: host-compiler-unsupported
  say: The system's glibc, 2.41 or later, declares {function} otherwise than this CUDA's headers do.
  fix: Use a later CUDA, or build in a devel image or on another base with an earlier glibc, such as Ubuntu 24.04.
  patterns: ['exception specification is incompatible with that of previous function (?P<function>cospi|sinpi|rsqrt)']
other-host-compiler:
  cause: host-compiler-unsupported
  patterns:
    - 'unsupported (?:gnu|clang|microsoft visual studio) version'
    - 'stl1002: unexpected compiler version'
    - 'std_function\.h~parameter packs not expanded'
    - 'error: identifier _float(?:32|64|128)x? is undefined'
    - 'build pytorch with a too old version of gcc'
no-toolkit-folder:
  cause: cuda-home-missing
  say: The build finds no nvcc, since CUDA_HOME is unset or does not name one folder with a toolkit.
  patterns:
    - 'cuda_home (?:environment variable )?(?:is not set|does not exist|not found)'
    - 'no such file or directory:~bin/nvcc'
    - 'nvcc(?:\.exe)?(?: failed)?:? (?:command not found|not found|no such file|was not found)'
    - 'nvcc binary could not be located|no cmake_cuda_compiler could be found|failed to find nvcc|could not find nvcc'
    - 'fatal error: cuda(?:_runtime(?:_api)?)?\.h: no such file'
    - 'cuda toolkit not found|cannot find cuda_home|could not find cuda installation'
    - 'nvcc is not recognized as|no such file or directory: nvcc'
no-toolset:
  cause: cuda-home-missing
  say: Visual Studio does not know CUDA, so CMake finds no toolset for it.
  fix: >-
    Copy the toolkit's extras/visual_studio_integration/MSBuildExtensions into the BuildCustomizations folder of Visual
    Studio, or set CMAKE_GENERATOR=Ninja.
  patterns: ['no cuda toolset found']
no-headers-for-nvrtc:
  cause: cuda-home-missing
  say: CuPy compiles its kernels at run time, and finds no CUDA headers.
  fix: Install NVIDIA's nvidia-cuda-runtime wheel of the same CUDA as NVRTC, or set CUDA_PATH to a whole toolkit.
  patterns: ['cannot open source file (?:vector_types|cuda_fp16|cuda_runtime)\.h', 'failed to (?:find cuda headers|auto-detect cuda root)']
no-headers-of-libraries:
  cause: cuda-home-missing
  say: The toolkit lacks the header {header}.h.
  fix: Use a devel image, or install the -dev packages of CUDA's libraries, such as cuda-libraries-dev.
  patterns: ['fatal error: (?P<header>cu(?:blas_v2|blaslt|sparse|rand|rand_kernel|solverdn|fft|da_fp16|da_bf16|da_fp8)|nvrtc)\.h: no such file']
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
ptx-versions-of-ptxas:
  cause: ptxas-too-old
  say: ptxas is given PTX {written}, and reads up to {known}.
  advice: ptx-for-ptxas
  unless: [ptx-versions-of-driver]
  patterns: ['unsupported \.version <written>; current version is <known>']
triton-older-than-ptxas:
  cause: toolkit-version-mismatch
  say: This Triton is older than CUDA {toolkit}, whose ptxas it has been given.
  fix: Install a later PyTorch with its Triton, or unset TRITON_PTXAS_PATH.
  patterns: ['triton only support cuda 10\.0 or higher, but got cuda version: <toolkit>']
no-triton:
  cause: triton-missing
  patterns: ['cannot find a working triton installation']
no-triton-wheel:
  cause: triton-missing
  patterns: ['no matching distribution found for triton(?![\w-]{0,2}(?:client|windows|kernels))']
no-triton-module:
  cause: triton-missing
  likely: true
  unless: [any-other, triton-is-optional]
  patterns: ['modulenotfounderror: no module named triton(?![._]|client)']
no-python-headers:
  cause: python-headers-missing
  patterns:
    - 'python\.h:? no such file'
    - 'python\.h (?:file )?not found'
    - 'failed to find python libs|cannot open (?:input )?file python3\d{1,2}\.lib'
no-compiler:
  cause: compiler-missing
  patterns:
    - 'failed to find c compiler|no working c\+\+ compiler found|no cmake_(?:c|cxx)_compiler could be found'
    - '(?:no such file or directory:|unable to execute) (?:x86_64-linux-gnu-)?(?:gcc|g\+\+|c\+\+)'
    - 'command (?:x86_64-linux-gnu-)?(?:gcc|g\+\+) failed: no such file|cannot execute cc1plus'
no-visual-studio:
  cause: compiler-missing
  say: Microsoft's C++ compiler, cl.exe, is not on PATH.
  fix: Install Visual Studio's Build Tools with "Desktop development with C++", and work in its x64 Native Tools prompt.
  patterns: ['compiler: cl is not found', 'cannot find compiler cl\.exe in path', 'microsoft visual c\+\+ 14\.\d or greater is required']
no-ninja:
  cause: compiler-missing
  say: ninja, with which extensions are compiled, is not on PATH.
  fix: Run `pip install ninja`, and activate the environment so that its bin folder is on PATH.
  patterns: ['ninja is required to load c\+\+ extensions', 'no such file or directory: ninja(?!:)']
helper-of-triton:
  cause: python-headers-missing
  likely: true
  say: Triton could not compile its helper. Most often Python.h is missing; the compiler's own error is further up.
  unless: [any-other]
  patterns: ['(?:cuda_utils|__triton_launcher)\.(?:cpython|cp3).{0,1500}?returned non-zero exit status']
no-driver-link:
  cause: driver-link-missing
  patterns: ['cannot find -lcuda(?!rt|devrt)', 'libcuda\.so cannot found!(?:\\n)?possible files']
