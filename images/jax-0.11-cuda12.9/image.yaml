format: 1
frameworks:
  jax: 0.11.2
python: "3.12"
