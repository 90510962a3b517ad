"""What a package loads: its CUDA, cuDNN and TensorRT, read from its own files."""
