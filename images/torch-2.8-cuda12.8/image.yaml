format: 1
frameworks:
  torch: 2.8.0
python: "3.12"
