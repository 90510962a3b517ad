# What a wheel's files do not state.
#
# cudnn: the version compiled against; the header has only the major. From TensorFlow's table of
#   tested configurations (tensorflow/docs, site/en/install/source.md). It has 7.4 for 1.15 and 2.0, but
#   the 2.0 wheel refuses anything below 7.6. From 2.14, the wheel's and-cuda extra tells.
# tensorrt: the answer of the wheel's get_linked_tensorrt_version(). The suites ask it again.
"1.14": {cudnn: "7.4"}
"1.15": {cudnn: "7.6", tensorrt: 5.1.5}
"2.0": {cudnn: "7.6", tensorrt: 5.1.5}
"2.1": {cudnn: "7.6", tensorrt: 6.0.1}
"2.2": {cudnn: "7.6", tensorrt: 6.0.1}
"2.3": {cudnn: "7.6", tensorrt: 6.0.1}
"2.4": {cudnn: "8.0", tensorrt: 7.1.3}
"2.5": {cudnn: "8.1", tensorrt: 7.2.2}
"2.6": {cudnn: "8.1", tensorrt: 7.2.2}
"2.7": {cudnn: "8.1", tensorrt: 7.2.2}
"2.8": {cudnn: "8.1", tensorrt: 7.2.2}
"2.9": {cudnn: "8.1", tensorrt: 7.2.2}
"2.10": {cudnn: "8.1", tensorrt: 7.2.2}
"2.11": {cudnn: "8.1", tensorrt: 7.2.2}
"2.12": {cudnn: "8.6", tensorrt: 8.4.3}
"2.13": {cudnn: "8.6", tensorrt: 8.4.3}
"2.14": {tensorrt: 8.4.3}
"2.15": {tensorrt: 8.6.1, tensorrt_suffix: 8.6.1}
"2.16": {tensorrt: 8.6.1, tensorrt_suffix: 8.6.1}
"2.17": {tensorrt: 8.6.1, tensorrt_suffix: 8.6.1}
