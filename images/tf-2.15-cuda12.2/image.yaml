format: 1
frameworks:
  tensorflow: 2.15.1
python: "3.11"
