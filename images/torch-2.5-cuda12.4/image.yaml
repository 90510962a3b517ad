format: 1
frameworks:
  torch: 2.5.1
python: "3.12"
