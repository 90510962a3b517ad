format: 1
frameworks:
  jax: 0.6.2
python: "3.12"
