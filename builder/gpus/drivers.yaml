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
