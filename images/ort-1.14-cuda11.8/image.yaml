format: 1
frameworks:
  onnxruntime: 1.14.1
python: "3.10"
