format: 1
frameworks:
  torch: 2.13.0
python: "3.12"
