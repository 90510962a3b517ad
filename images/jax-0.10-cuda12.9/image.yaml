format: 1
frameworks:
  jax: 0.10.2
python: "3.12"
