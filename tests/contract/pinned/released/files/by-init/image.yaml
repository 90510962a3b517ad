# Written by `builder init` from requirements.txt. From now on, this file decides.
format: 1
frameworks:  # on CUDA 12.5
  tensorflow: 2.90.0
python: "3.12"
as_of: 2026-02-01  # no package is later than this
pip:
  - tqdm
