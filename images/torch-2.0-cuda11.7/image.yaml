format: 1
frameworks:
  torch: 2.0.1
python: "3.10"
