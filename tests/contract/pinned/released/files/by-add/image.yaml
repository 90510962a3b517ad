format: 1
frameworks:
  tensorflow: 2.90.0
python: "3.12"
as_of: 2026-02-01
