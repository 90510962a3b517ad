format: 1
frameworks:
  torch: 2.16.0
python: "3.12"
