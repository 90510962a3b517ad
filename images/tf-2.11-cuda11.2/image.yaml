format: 1
frameworks:
  tensorflow: 2.11.1
python: "3.9"
