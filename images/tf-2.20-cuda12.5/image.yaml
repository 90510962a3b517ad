format: 1
frameworks:
  tensorflow: 2.20.0
python: "3.12"
