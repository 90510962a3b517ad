format: 1
frameworks:
  tensorflow: 2.18.1
python: "3.12"
