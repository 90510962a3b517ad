# Handing a GPU to a container.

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
nvml-lost:
  cause: gpu-access-lost
  likely: true
  patterns: ['failed to initialize nvml: unknown error']
