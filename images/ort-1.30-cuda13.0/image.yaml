format: 1
frameworks:
  onnxruntime: 1.30.0
python: "3.12"
