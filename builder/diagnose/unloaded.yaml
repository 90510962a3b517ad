# The CUDA releases that a library's name stands for, where its version is not simply CUDA's.
# From the file lists of NVIDIA's packages and wheels.
cudart: {"11.0": "11.x"}
cublas: {"10": "10.1 or 10.2"}
cublaslt: {"10": "10.1 or 10.2"}
cufft: {"10": "10.1 to 11.8", "11": "12.x", "12": "13.x"}
curand: {"10": "10.1 or later"}
cusolver: {"10": "10.1 to 11.0", "11": "11.1 to 12.9", "12": "13.x"}
cusparse: {"10": "10.1 or 10.2", "12": "12 or 13"}
nvrtc: {"11.2": "11.2 to 11.8"}
