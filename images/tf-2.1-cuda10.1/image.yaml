format: 1
frameworks:
  tensorflow: 2.1.4
python: "3.7"
