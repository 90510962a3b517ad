format: 1
frameworks:
  torch: 2.6.0
python: "3.12"
