format: 1
frameworks:
  torch: 2.9.1
python: "3.12"
