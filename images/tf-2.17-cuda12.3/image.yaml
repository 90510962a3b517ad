format: 1
frameworks:
  tensorflow: 2.17.1
python: "3.11"
