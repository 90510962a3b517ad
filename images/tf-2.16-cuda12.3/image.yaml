format: 1
frameworks:
  tensorflow: 2.16.2
python: "3.11"
