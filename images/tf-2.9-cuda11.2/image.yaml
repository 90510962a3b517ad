format: 1
frameworks:
  tensorflow: 2.9.3
python: "3.9"
