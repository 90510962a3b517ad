format: 1
frameworks:
  torch: 2.2.2
python: "3.11"
