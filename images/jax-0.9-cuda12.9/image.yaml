format: 1
frameworks:
  jax: 0.9.2
python: "3.12"
