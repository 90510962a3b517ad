# Reaching the driver, and starting CUDA.

kernel-and-library:
  cause: driver-library-mismatch
  say: The driver's kernel module is {kernel}, but its libraries are {libraries}.
  advice: driver-parts
  patterns:
    - 'kernel version <kernel> does not match dso version <libraries>'
    - 'client has the version <libraries>, but~kernel module has the version <kernel>'
driver-mismatch:
  cause: driver-library-mismatch
  patterns:
    - 'driver/library version mismatch|nvml_?error_?lib_?rm_?version_?mismatch|rm has detected an nvml/rm version mismatch'
    - 'forward compatibility was attempted|compat_?not_?supported_?on_?device'
    - 'unsupported display driver / cuda driver combination|system_?driver_?mismatch'
    - '(?:cuda|cuinit|cudagetdevicecount)~error[ :=(]{0,80}80[34](?!\d)'
image-needs-cuda:
  cause: driver-too-old
  say: The image needs a driver for CUDA {wanted}, and the host's is older.
  advice: driver-for-image
  patterns: ['unsatisfied condition: cuda(?:>|\\+u003e)=<wanted>']
driver-offers-cuda:
  cause: driver-too-old
  say: The driver goes up to CUDA {offered}, which is older than the framework's.
  advice: builds-for-driver
  patterns: ['driver on your system is too old \(found version (?P<offered>\d{4,5})']
ptx-versions-of-driver:
  cause: driver-too-old
  say: The program has PTX {written}, and the driver reads up to {known}.
  advice: ptx-for-driver
  patterns: ['ptxas application ptx input~unsupported \.version <written>; current version is <known>']
container-for-driver:
  cause: driver-too-old
  say: The image needs driver {wanted} or later, and the host has the older {found}.
  patterns: ['container was built for nvidia driver release <wanted> or later, but version <found>']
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
  patterns:
    - 'driver version is insufficient|cuda_?error_?insufficient_?driver|insufficient cuda driver'
    - 'cuda initialization failure with error:? 35(?!\d)'
driver-older-than-kernel:
  cause: driver-too-old
  likely: true
  say: The driver cannot load a kernel, as when a later CUDA major has compiled it.
  unless: [any-other]
  patterns: ['device kernel image is invalid']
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
    - 'fabric manager nvidia gpu driver interface version~dont match'
    - '(?:cuda|cuinit|cudagetdevicecount)~error[ :=(]{0,80}802(?!\d)'
unknown-error-at-start:
  cause: driver-stuck
  likely: true
  unless: [driver-missing, driver-library-mismatch]
  patterns:
    - 'cuda unknown error - this may be due to'
    - 'failed to initialize cuda: unknown error|cuda driver library init failure: 999|cuda failed with error unknown error'
    - '(?:cuinit|cudagetdevicecount)~(?:cuda_?error_?unknown|(?:error|returned)[ :=(]{0,80}999(?!\d))'
proprietary-module:
  cause: open-kernel-module-needed
  patterns: ['requires use of (?:the )?nvidia open kernel modules']
gpu-lost:
  cause: gpu-not-answering
  unless: [proprietary-module]
  patterns: ['has fallen off the bus', 'unable to determine the device handle for gpu', 'gpu is lost', 'nvmlerror_gpuislost']
gpu-does-not-start:
  cause: gpu-not-answering
  likely: true
  say: The driver is loaded, but cannot start the GPU.
  fix: >-
    Read `sudo dmesg | grep NVRM`. A Blackwell GPU, such as an RTX 50, needs the open kernel modules of driver 570 or later.
    Turn on Above 4G Decoding and Resizable BAR in the BIOS, and reboot.
  unless: [proprietary-module]
  patterns: ['rminitadapter failed', 'nvidia-smi no devices were found']
gpu-taken:
  cause: gpu-busy
  patterns: ['(?:is/are|are) busy or unavailable', 'cuda_?error_?devices?_?unavailable']
unsigned-module:
  cause: driver-missing
  say: Secure Boot refuses the driver's kernel module.
  fix: Install your distribution's signed modules, or enrol the key of DKMS with `mokutil --import`, and reboot.
  patterns: ['could not insert nvidia~key was rejected by service']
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
    - 'gpu access blocked by the operating system'
    - 'libcuda\.so[\d.]{0,12}: file too short'
no-driver-for-triton:
  cause: driver-missing
  unless: [no-driver-link]
  patterns: ['libcuda\.so cannot found']
no-platform:
  cause: driver-missing
  likely: true
  say: vLLM or Triton finds no GPU, as in a container that was given none.
  unless: [any-other]
  patterns: ['failed to infer device type', 'runtimeerror: 0 active drivers', 'unsloth (?:currently only works on nvidia|cannot find any torch accelerator)']
driver-does-not-start:
  cause: driver-missing
  likely: true
  unless: [any-other]
  patterns: ['cuda driver initialization failed, you might not have a cuda gpu']
no-nvidia-smi:
  cause: driver-missing
  likely: true
  unless: [gpu-works]
  patterns: ['nvidia-smi:? (?:command |executable file )?not found', 'nvidia-smi is not recognized']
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
