# Handing a GPU to a container.

stale-driver-file:
  cause: cdi-spec-stale
  say: The container engine is told to mount a file of version {version}, which an update of the driver has replaced.
  patterns:
    - '(?:cannot stat|stating file|failed to stat|error mounting|mount request: open|failed to fulfil)~lib[\w-]{0,30}?(?:nvidia|cuda|nvcuvid|nvoptix)[\w-]{0,30}\.so\.(?P<version>\d{1,3}(?:\.\d{1,3}){1,2}).{0,300}?no such file'
stale-device:
  cause: cdi-spec-stale
  patterns:
    - 'failed to stat cdi host device'
    - '(?:crun:|runc create failed:).{0,200}?stat~(?:/nvidia/[\d.]{6,12}/|/wsl/drivers/|nvidia\w{0,20}\.json).{0,100}?no such file'
stale-socket:
  cause: cdi-spec-stale
  say: The container engine is told to mount the socket of nvidia-persistenced, which is not running.
  fix: >-
    Run `sudo systemctl start nvidia-persistenced`, or `sudo nvidia-ctk cdi generate --output=/etc/cdi/nvidia.yaml` to
    leave the socket out.
  patterns: ['nvidia-persistenced/socket:? no such file']
no-toolkit:
  cause: container-toolkit-missing
  say: The container engine cannot hand a GPU to a container without the NVIDIA Container Toolkit.
  unless: [cdi-spec-too-new]
  patterns:
    - 'could not select device driver'
    - 'unknown (?:or invalid )?runtime (?:name|specified):? nvidia'
    - 'unresolvable cdi devices|stat nvidia\.com/gpu='
    - 'failed to discover gpu vendor from cdi'
    - 'nvidia-container-(?:runtime|toolkit|cli)[\w-]{0,80}\\*:? (?:executable file not found|no such file)'
    - 'no runtime for nvidia is configured|runtimehandler nvidia not supported|runtime nvidia not found'
    - 'did you configure the nvidia container toolkit|invalid device discovery strategy'
    - 'no known gpu vendor found'
old-toolkit-on-wsl:
  cause: container-toolkit-too-old
  patterns:
    - 'error 500: named symbol not found'
    - '(?:cuinit|cudagetdevicecount|initialize cuda|cuda failed with error)~(?:cuda_error_not_found|named symbol not found)'
    - 'cudagetdevicecount returned 500|cuda driver library init failure: 500'
    - 'libnvdxgdmal\.so\.1: cannot open'
cdi-spec-too-new:
  cause: container-toolkit-too-old
  say: The container engine is too old for the CDI specification that the NVIDIA Container Toolkit has written.
  fix: Update Podman or Docker, or generate the specification with an earlier toolkit.
  patterns: ['failed to (?:parse|unmarshal) cdi spec.{0,200}?unknown field']
cgroup-refuses:
  cause: container-devices-refused
  patterns: ['failed to add device rules', 'bpf_prog_query\(bpf_cgroup_device\) failed', 'cgroup subsystem devices not found']
devices-forbidden:
  cause: container-devices-refused
  likely: true
  fix: >-
    Under SELinux, start the container with `--security-opt label=disable`. Otherwise add its user to the group that owns
    /dev/nvidia*, with `--group-add`.
  patterns: ['failed to initialize nvml: insufficient permissions']
absent-device:
  cause: gpu-hidden
  say: The container asks for a GPU that this machine does not have.
  fix: In `--gpus` or NVIDIA_VISIBLE_DEVICES, name only GPUs that `nvidia-smi -L` lists.
  patterns: ['nvidia-container-cli: device error:~unknown device']
driver-in-image:
  cause: driver-in-image
  patterns: ['mount error: file creation failed:.{0,300}?(?:libnvidia-|libcuda|libdxcore|nvidia-smi)[\w.-]{0,80}: file exists']
nvml-lost:
  cause: gpu-access-lost
  likely: true
  patterns: ['failed to initialize nvml: unknown error', 'nvmlerror_unknown: unknown error']
