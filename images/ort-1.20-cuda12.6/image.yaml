format: 1
frameworks:
  onnxruntime: 1.20.2
python: "3.12"
