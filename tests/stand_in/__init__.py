"""A stand-in for nvidia/cuda and NVIDIA's apt repositories. docs/flavors.md says what it cannot show."""
