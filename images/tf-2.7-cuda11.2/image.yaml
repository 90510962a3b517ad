format: 1
frameworks:
  tensorflow: 2.7.4
python: "3.9"
