format: 1
frameworks:
  onnxruntime: 1.22.0
python: "3.12"
