format: 1
frameworks:
  jax: 0.5.3
python: "3.12"
