format: 1
frameworks:
  torch: 2.1.2
python: "3.11"
