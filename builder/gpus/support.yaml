# What NVIDIA's libraries support, by compute capability.

# cuda, cudnn, tensorrt: the first release with machine code that this GPU runs. Code for 8.0 also runs on 8.6 and 8.9.
# driver: the branch that came with the first CUDA to name the GPU.
# From NVIDIA's support matrices for cuDNN, its release notes, and NixOS/nixpkgs (cuda-modules, bootstrap/cuda.nix).
# Not checked against a source: cuDNN for 9.0 and later, and TensorRT for 8.0, 8.6, 9.0 and 10.x.
generations:
  "3.5": {example: K40}
  "3.7": {example: K80}
  "5.0": {example: GTX 750}
  "5.2": {example: GTX 980}
  "6.0": {example: P100}
  "6.1": {example: GTX 1080}
  "7.0": {example: V100}
  "7.5": {example: T4, driver: "410", cuda: "10.0"}
  "8.0": {example: A100, driver: "450", cuda: "11.0", cudnn: "8.0", tensorrt: "7.1"}
  "8.6": {example: RTX 3090, driver: "455", cuda: "11.0", cudnn: "8.0", tensorrt: "7.2"}
  # TensorRT 7.2 and 8.4 refuse it: NVIDIA/TensorRT#3225 and #2727.
  "8.9": {example: RTX 4090, driver: "520", cuda: "11.0", cudnn: "8.0", tensorrt: "8.5"}
  "9.0": {example: H100, driver: "520", cuda: "11.8", cudnn: "8.6", tensorrt: "8.5"}
  # TensorRT 10.7 fails on these: NVIDIA/TensorRT#4317.
  "10.0": {example: B200, driver: "570", cuda: "12.8", cudnn: "9.7", tensorrt: "10.8"}
  "10.3": {example: B300, driver: "575", cuda: "12.8", cudnn: "9.7", tensorrt: "10.8"}
  "12.0": {example: RTX 5090, driver: "570", cuda: "12.8", cudnn: "9.7", tensorrt: "10.8"}

# From this release on: the oldest GPU that it runs on.
oldest:
  CUDA: {"9.0": "3.0", "11.0": "3.5", "12.0": "5.0", "13.0": "7.5"}
  cuDNN: {"7.0": "3.0", "8.0": "3.5", "8.9": "5.0", "9.11": "7.5"}
  TensorRT: {"5.0": "3.0", "8.6": "6.0", "10.0": "7.0", "10.5": "7.5"}

# Below this release: the newest GPU that it runs on. Later cuDNNs carry PTX for the GPUs that came after them.
newest:
  cuDNN: {"8.0": "7.5"}

# From these on, NVIDIA promises that cuDNN's PTX serves later GPUs:
# https://docs.nvidia.com/deeplearning/cudnn/frontend/latest/developer/forward-compatibility.html
forward_compatible: {cudnn: "9", cuda: "12"}
