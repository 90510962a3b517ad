format: 1
frameworks:
  tensorflow: 2.22.0
python: "3.12"
