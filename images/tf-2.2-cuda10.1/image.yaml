format: 1
frameworks:
  tensorflow: 2.2.3
python: "3.7"
