format: 1
frameworks:
  tensorflow: 2.6.5
python: "3.9"
