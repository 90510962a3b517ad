distributions: [torchtext]
# From the requirements of its wheels on PyPI. Its last release accepts later ones than 2.3, and does not load in them.
for_torch: {
  1.13.0: 0.14.0, 1.13.1: 0.14.1, 2.0.0: 0.15.1, 2.0.1: 0.15.2, 2.1.0: 0.16.0, 2.1.1: 0.16.1, 2.1.2: 0.16.2,
  2.2.0: 0.17.0, 2.2.1: 0.17.1, 2.2.2: 0.17.2, "2.3": 0.18.0,
}
otherwise: Its last release is built for PyTorch 2.3.
