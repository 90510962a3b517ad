# Linux drivers, by CUDA series. From NVIDIA's CUDA release notes and its pages on CUDA compatibility.
# The two for CUDA 9 are not checked against a source.

# The lowest that runs it. From CUDA 11 on, that is the same for every minor version.
lowest: {"9.0": "384.81", "9.2": "396.26", "10.0": "410.48", "10.1": "418.39", "10.2": "440.33",
         "11.0": 450.80.02, "12.0": 525.60.13, "13.0": 580.65.06}

# The branch that came with it. An older one cannot compile its PTX (error 222).
shipped: {"10.0": "410", "10.1": "418", "10.2": "440", "11.0": "450", "11.1": "455", "11.2": "460", "11.3": "465",
          "11.4": "470", "11.5": "495", "11.6": "510", "11.7": "515", "11.8": "520", "12.0": "525", "12.1": "530",
          "12.2": "535", "12.3": "545", "12.4": "550", "12.5": "555", "12.6": "560", "12.8": "570", "12.9": "575",
          "13.0": "580", "13.1": "590", "13.2": "595"}

# By version of PTX: the first CUDA that writes it. From the release history in NVIDIA's manual of PTX, and for 9.2
# from bitsandbytes' library for that CUDA. 9.1 is not checked against a source.
# CUDA 12.7 came only as driver 565, so its PTX is counted as that of 12.8.
ptx: {"6.3": "10.0", "6.4": "10.1", "6.5": "10.2", "7.0": "11.0", "7.1": "11.1", "7.2": "11.2", "7.3": "11.3",
      "7.4": "11.4", "7.5": "11.5", "7.6": "11.6", "7.7": "11.7", "7.8": "11.8", "8.0": "12.0", "8.1": "12.1",
      "8.2": "12.2", "8.3": "12.3", "8.4": "12.4", "8.5": "12.5", "8.6": "12.8", "8.7": "12.8", "8.8": "12.9",
      "9.0": "13.0", "9.1": "13.1", "9.2": "13.2"}
