distributions: [triton, pytorch-triton]
# Its profiler, and plugins of its own tests.
optional: [libproton.so, lib*Test*.so, lib*Instrumentation*.so]
compilers: {ptxas: [triton/*/*/bin/ptxas*], c: true}
# torch.compile refuses earlier GPUs.
oldest_gpu: "7.0"
