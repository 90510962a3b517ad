"""A fake of nvidia/cuda and NVIDIA's apt repositories. docs/explanation/nvidia-flavor.md says what it cannot show."""
