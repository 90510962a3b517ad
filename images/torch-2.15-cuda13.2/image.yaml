format: 1
frameworks:
  torch: 2.15.0
python: "3.12"
