at_run_time: [deepspeed, pycuda]
at_run_time_without_kernels: [flashinfer-python, gsplat, nerfacc, nvdiffrast]

# They have CUDA code, but leave it out unless asked, and most who install them do without.
cuda_on_request: [basicsr, dlib, lightgbm, mmcv<2, mmcv-lite, opencv-contrib-python, opencv-contrib-python-headless,
                  opencv-python, opencv-python-headless, xgboost]

# These names tell only where a source cannot be read.
when_installed: [apex, causal-conv1d, detectron2, diff-gaussian-rasterization, flash-attention, flash-attn, mamba-ssm,
                 minkowskiengine, mmcv-full, openfold, pytorch3d, simple-knn, tiny-cuda-nn, tinycudann,
                 torch-cluster, torch-scatter, torch-sparse, torch-spline-conv]

# For their builds. Without them, these leave out their CUDA code, hide its errors, or run out of memory.
variables:
  apex: {APEX_CPP_EXT: "1", APEX_CUDA_EXT: "1"}
  flash-attn: {GIGABYTES_PER_JOB: "9"}
  llama-cpp-python: {CMAKE_ARGS: -DGGML_CUDA=on -DGGML_NATIVE=off}
  sam-2: {SAM2_BUILD_ALLOW_ERRORS: "0"}
