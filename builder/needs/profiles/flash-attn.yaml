distributions: [flash-attn]
# Its C++ code refuses any GPU before Ampere.
oldest_gpu: "8.0"
gpu_build: Install it again with nvcc on PATH, and without FLASH_ATTENTION_SKIP_CUDA_BUILD.
otherwise: >-
  Take the wheel for this PyTorch, CUDA and Python from github.com/Dao-AILab/flash-attention/releases, or run
  `pip install --no-build-isolation --no-cache-dir --force-reinstall --no-deps flash-attn`.
