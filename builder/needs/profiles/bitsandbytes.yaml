# With no GPU, it would load its library for the CPU. Its cextension.py has the rule for choosing among the others.
distributions: [bitsandbytes]
import_first: [torch]
per_cuda:
  file: 'libbitsandbytes_cuda(?P<major>\d+)(?P<minor>\d)\.so'
  variable: BNB_CUDA_VERSION
  takes_nearest_from: "0.50"
