format: 1
frameworks:
  tensorflow: 1.14.0
python: "3.7"
