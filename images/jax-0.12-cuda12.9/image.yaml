format: 1
frameworks:
  jax: 0.12.1
python: "3.12"
