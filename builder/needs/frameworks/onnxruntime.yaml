# The minor versions that PyPI's wheels were built with; their files give only the majors.
# From ONNX Runtime's pages on its CUDA and TensorRT execution providers. A release with no
# `tensorrt` here gets no TensorRT pins. 1.30's is known only at second hand. The pages give no minor
# of CUDA 12: 1.19's provider and 1.22's build information name 12.2, which is inferred for those between.
"1.9": {cuda: "11.4", tensorrt: "8.0"}
"1.10": {cuda: "11.4", tensorrt: "8.0"}
"1.11": {cuda: "11.4", tensorrt: "8.2"}
"1.12": {cuda: "11.4", tensorrt: "8.4"}
"1.13": {cuda: "11.6", tensorrt: "8.4"}
"1.14": {cuda: "11.6", tensorrt: "8.5"}
"1.15": {cuda: "11.8", tensorrt: "8.6"}
"1.16": {cuda: "11.8", tensorrt: "8.6"}
"1.17": {cuda: "11.8", tensorrt: "8.6"}
"1.18": {cuda: "11.8", tensorrt: "10.0"}
"1.19": {cuda: "12.2", tensorrt: "10.2"}
"1.20": {cuda: "12.2", tensorrt: "10.4"}
"1.21": {cuda: "12.2", tensorrt: "10.8"}
"1.22": {tensorrt: "10.9"}
"1.30": {tensorrt: "10.14"}
