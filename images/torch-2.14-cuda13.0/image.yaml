format: 1
frameworks:
  torch: 2.14.1
python: "3.12"
