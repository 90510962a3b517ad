format: 1
frameworks:
  tensorflow: 2.12.1
python: "3.10"
