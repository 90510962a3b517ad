format: 1
frameworks:
  tensorflow: 2.5.3
python: "3.9"
