"""Takes TF-TRT's path to the GPU on the CPU, with a converter whose convert() returns nothing, as up to 2.4.

It runs in an image that has TensorFlow, and prints what the work gives or raises.
"""

import json
import shutil
import sys

from probes import work_tensorflow


class Converter:
    def __init__(self, input_saved_model_dir, conversion_params):
        self.model, self.is_converted = input_saved_model_dir, False

    def convert(self):
        self.is_converted = True

    def save(self, folder):
        assert self.is_converted
        shutil.copytree(self.model, folder, dirs_exist_ok=True)


def main(inputs):
    work = work_tensorflow.Work("CPU")
    from tensorflow.python.compiler.tensorrt import trt_convert

    trt_convert.TrtGraphConverterV2 = Converter
    work.device, work._placed = "GPU", lambda: work.tf.device("/CPU:0")
    outcomes = {}
    # The model stays as it was, so it counts as converted only if its convolution is taken for the engine.
    for engine in (work_tensorflow.ENGINE, "Conv2D"):
        work_tensorflow.ENGINE = engine
        try:
            outcomes[engine] = work.tensorrt(**inputs)[1]
        except RuntimeError as error:
            outcomes[engine] = str(error)
    print(json.dumps(outcomes))


main(json.loads(sys.argv[1]))
