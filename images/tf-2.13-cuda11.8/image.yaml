format: 1
frameworks:
  tensorflow: 2.13.1
python: "3.10"
