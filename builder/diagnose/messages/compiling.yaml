# Compiling an extension, or a kernel at run time.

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
