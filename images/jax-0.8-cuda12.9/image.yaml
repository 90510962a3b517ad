format: 1
frameworks:
  jax: 0.8.3
python: "3.12"
