format: 1
frameworks:
  onnxruntime: 1.32.0
python: "3.12"
