format: 1
frameworks:
  jax: 0.4.38
python: "3.12"
