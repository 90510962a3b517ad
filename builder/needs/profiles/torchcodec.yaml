# It has a set of libraries for each major of FFmpeg, and needs one to load.
distributions: [torchcodec]
# From the table in its README. Its wheels require no PyTorch.
for_torch: {"2.5": 0.1.*, "2.6": 0.2.*, "2.7": 0.5.*, "2.8": 0.7.*, "2.9": 0.9.*}
