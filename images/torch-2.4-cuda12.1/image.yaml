format: 1
frameworks:
  torch: 2.4.1
python: "3.11"
