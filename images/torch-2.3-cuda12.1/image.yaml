format: 1
frameworks:
  torch: 2.3.1
python: "3.11"
