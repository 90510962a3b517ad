format: 1
frameworks:
  tensorflow: 2.14.1
python: "3.10"
