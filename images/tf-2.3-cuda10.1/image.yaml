format: 1
frameworks:
  tensorflow: 2.3.4
python: "3.7"
