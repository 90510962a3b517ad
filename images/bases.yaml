# The bases of the nvidia flavor for wheels that bring their own CUDA, by series. A series that is
# not here takes the nearest earlier one of its major.
#
# Each tag is inferred from its cudnn devel sibling, which is in Docker Hub's listing of 2026-06-18
# (replicate/cog@c0dea56f, pkg/config/cuda_compatibility.json).
format: 1
bases:
  "10.0":
    base: {image: "ubuntu:22.04", evidence: Docker's official image}
    glibc: "2.35"
    system: [ca-certificates]
  "11.0":
    base: {image: "nvidia/cuda:11.0.3-base-ubuntu20.04", evidence: inferred from its devel sibling}
    glibc: "2.31"
  "11.1":
    base: {image: "nvidia/cuda:11.1.1-base-ubuntu20.04", evidence: inferred from its devel sibling}
    glibc: "2.31"
  "11.3":
    base: {image: "nvidia/cuda:11.3.1-base-ubuntu20.04", evidence: inferred from its devel sibling}
    glibc: "2.31"
  "11.5":
    base: {image: "nvidia/cuda:11.5.2-base-ubuntu20.04", evidence: inferred from its devel sibling}
    glibc: "2.31"
  "11.6":
    base: {image: "nvidia/cuda:11.6.2-base-ubuntu20.04", evidence: inferred from its devel sibling}
    glibc: "2.31"
  "11.7":
    base: {image: "nvidia/cuda:11.7.1-base-ubuntu22.04", evidence: inferred from its devel sibling}
    glibc: "2.35"
  "11.8":
    base: {image: "nvidia/cuda:11.8.0-base-ubuntu22.04", evidence: inferred from its devel sibling}
    glibc: "2.35"
  "12.0":
    base: {image: "nvidia/cuda:12.0.1-base-ubuntu22.04", evidence: inferred from its devel sibling}
    glibc: "2.35"
  "12.1":
    base: {image: "nvidia/cuda:12.1.1-base-ubuntu22.04", evidence: inferred from its devel sibling}
    glibc: "2.35"
  "12.2":
    base: {image: "nvidia/cuda:12.2.2-base-ubuntu22.04", evidence: inferred from its devel sibling}
    glibc: "2.35"
  "12.3":
    base: {image: "nvidia/cuda:12.3.2-base-ubuntu22.04", evidence: inferred from its devel sibling}
    glibc: "2.35"
  "12.4":
    base: {image: "nvidia/cuda:12.4.1-base-ubuntu22.04", evidence: inferred from its devel sibling}
    glibc: "2.35"
  "12.5":
    base: {image: "nvidia/cuda:12.5.1-base-ubuntu22.04", evidence: inferred from its devel sibling}
    glibc: "2.35"
  "12.6":
    base: {image: "nvidia/cuda:12.6.3-base-ubuntu22.04", evidence: inferred from its devel sibling}
    glibc: "2.35"
  "12.8":
    base: {image: "nvidia/cuda:12.8.1-base-ubuntu22.04", evidence: inferred from its devel sibling}
    glibc: "2.35"
  "12.9":
    base: {image: "nvidia/cuda:12.9.1-base-ubuntu22.04", evidence: inferred from its devel sibling}
    glibc: "2.35"
  "13.0":
    base: {image: "nvidia/cuda:13.0.3-base-ubuntu22.04", evidence: inferred from its devel sibling}
    glibc: "2.35"
  "13.1":
    base: {image: "nvidia/cuda:13.1.2-base-ubuntu22.04", evidence: inferred from its devel sibling}
    glibc: "2.35"
  "13.2":
    base: {image: "nvidia/cuda:13.2.1-base-ubuntu22.04", evidence: inferred from its devel sibling}
    glibc: "2.35"
  "13.3":
    base: {image: "nvidia/cuda:13.3.0-base-ubuntu22.04", evidence: inferred from its devel sibling}
    glibc: "2.35"
