format: 1
frameworks:
  tensorflow: 2.4.4
python: "3.8"
