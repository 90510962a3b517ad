format: 1
frameworks:
  torch: 2.7.1
python: "3.12"
