format: 1
frameworks:
  tensorflow: 2.0.4
python: "3.7"
