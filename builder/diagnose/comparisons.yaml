# The first CUDA that writes and reads each version of PTX. From `ptx_get_version` in Triton's NVIDIA backend.
# No CUDA 12.7 was released, so 8.6 came with 12.8.
ptx: {"7.0": "11.0", "7.1": "11.1", "7.2": "11.2", "7.3": "11.3", "7.4": "11.4", "7.5": "11.5", "7.6": "11.6",
      "7.7": "11.7", "7.8": "11.8", "8.0": "12.0", "8.1": "12.1", "8.2": "12.2", "8.3": "12.3", "8.4": "12.4",
      "8.5": "12.5", "8.6": "12.8", "8.7": "12.8", "8.8": "12.9", "9.0": "13.0", "9.1": "13.1", "9.2": "13.2",
      "9.3": "13.3", "9.4": "13.4"}

# The first CUDA whose nvcc takes each major of GCC. From NixOS/nixpkgs (cuda-modules, bootstrap/nvcc.nix).
gcc: {"10": "11.1", "11": "11.6", "12": "12.0", "13": "12.4", "14": "12.8", "15": "13.0", "16": "13.4"}

# The first GCC whose libstdc++ has each symbol version. From the libstdc++ manual, "ABI Policy and Guidelines".
libstdcxx:
  GLIBCXX: {3.4.22: "6.1", 3.4.23: "7.1", 3.4.24: "7.2", 3.4.25: "8.1", 3.4.26: "9.1", 3.4.27: "9.2", 3.4.28: "9.3",
            3.4.29: "11.1", 3.4.30: "12.1", 3.4.31: "13.1", 3.4.32: "13.2", 3.4.33: "14.1"}
  CXXABI: {1.3.10: "6.1", 1.3.11: "7.1", 1.3.12: "9.1", 1.3.13: "11.1", 1.3.14: "13.1", 1.3.15: "14.1"}

# The glibc of each base, the oldest first: the version of its libc6 package.
glibc: {Ubuntu 20.04: "2.31", Ubuntu 22.04: "2.35", Ubuntu 24.04: "2.39", Debian 13: "2.41"}
