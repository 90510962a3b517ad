# It imports even if its operators do not load, and then only warns.
distributions: [vllm]
# It opens NCCL with ctypes, to share work among GPUs.
may_load: [nccl]
# Its kernels in Triton each get a launcher in C.
compilers: {c: true, always: true}
# From the requirements of its wheels on PyPI.
for_torch: {
  2.1.2: 0.4.0.post1, 2.2.1: 0.4.1, 2.3.0: 0.5.1, 2.3.1: 0.5.3.post1, 2.4.0: 0.6.3.post1, 2.5.1: 0.7.3,
  2.6.0: 0.8.5.post1, 2.7.0: 0.9.2, 2.7.1: 0.10.1.1, 2.8.0: 0.11.0, 2.9.0: 0.13.0, 2.9.1: 0.16.0, 2.10.0: 0.19.1,
  2.11.0: 0.26.0, 2.13.0: 0.32.0, 2.14.0: 0.36.0,
}
