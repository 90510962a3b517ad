# Packages that are compiled against PyTorch.

# What a package's files and operators are called, where that is not simply its folder in site-packages.
# Of several in one path, the last counts.
names:
  flash-attn: '(?<!vllm_)flash_attn'
  vLLM: 'vllm|_moe_c\b'
  sgl-kernel: 'sgl_kernel|common_ops'
  sageattention: 'sageattention|_qattn_sm|importing_fused:'
  xformers: xformers
  torchvision: torchvision
  torchaudio: torchaudio
  torchcodec: torchcodec
  torchtext: torchtext
  torchao: torchao
  nunchaku: nunchaku
  mamba-ssm: 'mamba_ssm|selective_scan_cuda'
  causal-conv1d: causal_conv1d
  apex: 'apex[\\/]|amp_c\.|fused_layer_norm_cuda'
  transformer-engine: transformer_engine
  exllamav2: exllamav2
  mmcv: mmcv
  detectron2: detectron2
  pytorch3d: pytorch3d

# Where the package has a better way than the cause's own fix.
fixes:
  flash-attn: >-
    Install the wheel from flash-attn's releases whose name has this PyTorch, its CUDA major and its C++ ABI
    (`torch._C._GLIBCXX_USE_CXX11_ABI`), or an earlier release. Or compile it:
    `FLASH_ATTENTION_FORCE_BUILD=TRUE pip install --force-reinstall --no-deps --no-cache-dir --no-build-isolation flash-attn`.
  vLLM: >-
    Each vLLM is built for one PyTorch. Install vllm into a new environment and let it choose torch, or build it from
    source against yours.
  sgl-kernel: Install sglang into a new environment, and let it choose torch and sgl-kernel.
  xformers: >-
    Install torch and xformers in one command from one index, or the xformers release for this PyTorch with `--no-deps`.
    Many programs also run without it, after `pip uninstall xformers`.
  sageattention: Install the sageattention wheel whose name has this PyTorch and its CUDA, or compile it against them.
  torchvision: Uninstall torch and torchvision, then install both in one command from one index.
  torchaudio: Uninstall torch and torchaudio, then install both in one command from one index.
  torchcodec: >-
    Install the torchcodec release for this PyTorch. It also needs FFmpeg's shared libraries: apt's ffmpeg, or on Windows a
    "full-shared" build.
  torchtext: The last torchtext, 0.18, is for PyTorch 2.3. Install that pair, or do without torchtext.
  torchao: Nothing needs doing unless you use torchao's compiled kernels. For those, install its release for this PyTorch.
  torch: >-
    Uninstall torch with both pip and conda, take any other libtorch off LD_LIBRARY_PATH, and install it once.

# By PyTorch's series, the latest release of the package for it. torchvision and torchaudio are in needs/frameworks.
series:
  # From the table in TorchCodec's README.
  torchcodec: {"2.5": "0.1", "2.6": "0.2", "2.7": "0.5", "2.8": "0.7", "2.9": "0.9", "2.10": "0.10", "2.11": "0.11"}
  # From pytorch/ao#2919.
  torchao: {"2.5": "0.12", "2.6": "0.12", "2.7": "0.12", "2.8": "0.13", "2.9": "0.14", "2.10": "0.16", "2.11": "0.17"}
