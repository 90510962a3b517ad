format: 1
frameworks:
  tensorflow: 1.15.5
python: "3.7"
