format: 1
frameworks:
  torch: 1.13.1
python: "3.10"
