format: 1
frameworks:
  tensorflow: 2.8.4
python: "3.9"
