format: 1
frameworks:
  torch: 2.12.1
python: "3.12"
