format: 1
frameworks:
  torch: 2.10.0
python: "3.12"
