format: 1
frameworks:
  jax: 0.7.2
python: "3.12"
