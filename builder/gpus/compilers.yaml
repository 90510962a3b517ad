# The first CUDA whose compiler takes a target, where gpus/support.yaml does not give it.
# From NixOS/nixpkgs (cuda-modules, bootstrap/cuda.nix).
first: {"87": "11.4", "90a": "12.0", "101": "12.8", "110": "13.0", "121": "12.9"}
# Of every target for a whole family, such as sm_120f.
first_for_families: "12.9"

# The first CUDA whose compiler no longer takes a target. From the same file, and for 2.0 to 3.2 from gpus/support.yaml.
dropped:
  "9.0": ["20", "21"]
  "11.0": ["30", "32"]
  "12.0": ["35", "37"]
  "13.0": ["50", "52", "53", "60", "61", "62", "70", "72", "101"]

# Their code does not serve the later minors.
jetson: ["32", "53", "62", "72", "87", "101"]

# What is compiled for when a spec names no GPU, as far as the nvcc can. Code for 8.0 also runs on 8.6 and 8.9.
default: ["7.0", "7.5", "8.0", "9.0", "10.0", "12.0"]
