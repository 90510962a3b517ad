format: 1
frameworks:
  torch: 2.11.0
python: "3.12"
