format: 1
frameworks:
  tensorflow: 2.21.0
python: "3.12"
