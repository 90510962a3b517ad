format: 1
frameworks:
  tensorflow: 2.10.1
python: "3.9"
