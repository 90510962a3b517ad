format: 1
frameworks:
  onnxruntime: 1.18.1
python: "3.10"
