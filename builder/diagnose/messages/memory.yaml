# Running out of memory.

shared-memory:
  cause: shared-memory-small
  patterns: ['insufficient shared memory|out of shared memory', 'unable to write to file </torch_', 'shared memory segment /dev/shm/nccl']
allocation-failed:
  cause: out-of-memory
  patterns:
    - '(?:cuda|cuda error:|error \(2\) :|cuda failure 2:|resource_exhausted:) out of memory'
    - 'oom when allocating|cupy\.cuda\.memory\.outofmemoryerror|cuda_error_out_of_memory|cudaerrormemoryallocation'
    - 'cu(?:blas|dnn)_status_alloc_failed'
handle-failed:
  cause: out-of-memory
  likely: true
  say: cuDNN or cuBLAS could not start, and nothing in the log blames a version. Most often the GPU's memory is full.
  unless: [any-other]
  patterns:
    - 'cu(?:blas|dnn|solver)_status_(?:internal_error|not_initialized)'
    - 'failed to get convolution algorithm|dnn library initialization failed|blas x?s?gemm launch failed'
    - 'unable to find a valid cudnn algorithm|failed to allocate memory for requested buffer'
