format: 1
frameworks:
  tensorflow: 2.19.1
python: "3.12"
