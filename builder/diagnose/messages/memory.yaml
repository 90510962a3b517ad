# Running out of memory.

shared-memory:
  cause: shared-memory-small
  patterns:
    - 'insufficient shared memory|out of shared memory|unable to allocate shared memory\(shm\)'
    - 'unable to write to file </torch_'
    - 'shared memory segment (?:/dev/shm/)?nccl|failed to extend /dev/shm/nccl'
    - 'nccl warn call to posix_fallocate failed'
    - 'dataloader worker~is killed by signal: bus error'
kv-cache-too-small:
  cause: out-of-memory
  say: The model leaves too little of the GPU's memory for the KV cache.
  fix: Lower `--max-model-len`, raise `--gpu-memory-utilization`, or use a smaller or quantized model, or more GPUs.
  patterns:
    - 'no available memory for the cache blocks|larger than the available kv cache memory'
    - 'maximum number of tokens that can be stored in kv cache'
share-not-free:
  cause: out-of-memory
  say: vLLM asks for a larger share of the GPU's memory than is free.
  fix: End other processes that `nvidia-smi` lists, or lower `--gpu-memory-utilization`.
  patterns: ['is less than desired gpu memory utilization']
static-share-too-small:
  cause: out-of-memory
  say: The model leaves too little of the GPU's memory for the KV cache.
  fix: Raise `--mem-fraction-static`, or use a smaller or quantized model, or more GPUs.
  patterns: ['not enough memory\. please try to increase --mem-fraction-static']
layers-do-not-fit:
  cause: out-of-memory
  given: [llama-cpp]
  fix: Put fewer layers on the GPU with `-ngl`, shorten the context with `-c`, or use a smaller quantization.
  patterns: ['cudamalloc failed: out of memory', 'to allocate cuda\d{1,2} buffer']
allocation-failed:
  cause: out-of-memory
  patterns:
    - '(?:cuda|cuda error:|error \(2\) :|cuda failure 2:|resource_exhausted:) out of memory'
    - 'oom when allocating|cupy\.cuda\.memory\.outofmemoryerror|cuda_error_out_of_memory|cudaerrormemoryallocation'
    - 'cu(?:blas|dnn)_status_alloc_failed'
    - 'outofmemoryerror: allocation on device|allocation on device \d would exceed'
    - '(?:cudamalloc failed:|cuda failed with error|cuda failure|cuda runtime \() out of memory'
    - 'error code 2: outofmemory'
ram-exhausted:
  cause: host-memory-exhausted
  patterns:
    - 'killed signal terminated program|died due to signal 9|virtual memory exhausted|cc1plus: out of memory'
    - 'defaultcpuallocator: (?:cant allocate|not enough) memory|unable to allocate cpu buffer'
    - 'out of memory: killed process|reason: oomkilled|paging file is too small'
    - 'model requires more system memory|due to the node running low on memory'
killed:
  cause: host-memory-exhausted
  likely: true
  say: A process was killed, as the kernel does when RAM runs out.
  unless: [any-other]
  patterns:
    - 'failed: \[code=137\]|did not complete successfully: exit code: 137|returned a non-zero code: 137'
    - 'killed(?: killed)? (?:ninja: build stopped|\[\d+/\d+\])'
    - 'dataloader worker~is killed by signal: killed'
handle-failed:
  cause: out-of-memory
  likely: true
  say: cuDNN or cuBLAS could not start, and nothing in the log blames a version. Most often the GPU's memory is full.
  unless: [any-other]
  patterns:
    - 'cu(?:blas|dnn|solver)_status_(?:internal_error|not_initialized)'
    - 'failed to get convolution algorithm|dnn library initialization failed|blas x?s?gemm launch failed'
    - 'unable to find a valid cudnn algorithm|failed to allocate memory for requested buffer'
