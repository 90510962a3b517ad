"""TensorFlow's way to do each piece of work, from 1.14 on."""

import os
import tempfile
from typing import Any, Set

from .workload import NotOffered, Result, one_place

# On the CPU it convolves only with the channels last.
IMAGES_IN = (0, 2, 3, 1)
IMAGES_OUT = (0, 3, 1, 2)
FILTERS_IN = (2, 3, 1, 0)
FILTERS_OUT = (3, 2, 0, 1)
ENGINE = "TRTEngineOp"


class Work:
    def __init__(self, device: str) -> None:
        os.environ["TF_FORCE_GPU_ALLOW_GROWTH"] = "true"
        os.environ["TF_TRT_ALLOW_ENGINE_NATIVE_SEGMENT_EXECUTION"] = "False"
        import tensorflow as tf

        self.tf = tf
        self.device = device
        self.version = tf.__version__
        settings = tf.config.experimental
        if device == "CPU":
            two = [settings.VirtualDeviceConfiguration() for _ in range(2)]
            settings.set_virtual_device_configuration(settings.list_physical_devices("CPU")[0], two)
        tf.compat.v1.enable_eager_execution()
        tf.config.set_soft_device_placement(False)
        if hasattr(settings, "enable_tensor_float_32_execution"):
            settings.enable_tensor_float_32_execution(False)
        # Its messages say which library it could not load.
        if not settings.list_physical_devices(device):
            raise RuntimeError("TensorFlow finds no " + device)

    def matmul(self, left: Any, right: Any) -> Result:
        with self._placed():
            return _result(self.tf.matmul(left, right))

    def convolution(self, images: Any, filters: Any) -> Result:
        with self._placed():
            output = self._convolve(self._tensor(images, IMAGES_IN), self._tensor(filters, FILTERS_IN))
            return _result(self.tf.transpose(output, IMAGES_OUT))

    def convolution_backward(self, images: Any, filters: Any) -> Result:
        with self._placed():
            inputs = [self._tensor(images, IMAGES_IN), self._tensor(filters, FILTERS_IN)]
            with self.tf.GradientTape() as tape:
                tape.watch(inputs)
                loss = self.tf.nn.l2_loss(self._convolve(*inputs))
            for_images, for_filters = tape.gradient(loss, inputs)
            return _result(self.tf.transpose(for_images, IMAGES_OUT), self.tf.transpose(for_filters, FILTERS_OUT))

    def fft(self, signal: Any) -> Result:
        with self._placed():
            spectrum = self.tf.signal.rfft(self.tf.constant(signal))
            return _result(self.tf.math.real(spectrum), self.tf.math.imag(spectrum))

    def solver(self, matrix: Any, targets: Any) -> Result:
        with self._placed():
            return _result(self.tf.linalg.solve(matrix, targets))

    def jit(self, values: Any) -> Result:
        compiled = self._compiled(lambda x: self.tf.exp(self.tf.sin(x)) + x)
        with self._placed():
            return _result(compiled(self.tf.constant(values)))

    def jit_convolution(self, images: Any, filters: Any, bias: Any) -> Result:
        """XLA fuses the two into one call of cuDNN, as it does for a Conv2D layer in Keras's fit()."""
        compiled = self._compiled(lambda x, weights, b: self.tf.nn.bias_add(self._convolve(x, weights), b))
        with self._placed():
            inputs = [self._tensor(images, IMAGES_IN), self._tensor(filters, FILTERS_IN), self.tf.constant(bias)]
            return _result(self.tf.transpose(compiled(*inputs), IMAGES_OUT))

    def training(self, samples: Any, targets: Any, steps: int, rate: float) -> Result:
        tf = self.tf
        with self._placed():
            weights = tf.Variable(tf.zeros([len(samples[0]), 1]))
            optimizer = tf.compat.v1.train.GradientDescentOptimizer(rate)
            for _ in range(steps):
                with tf.GradientTape() as tape:
                    loss = tf.reduce_mean(tf.square(tf.matmul(samples, weights) - targets))
                optimizer.apply_gradients([(tape.gradient(loss, weights), weights)])
            return _result(weights)

    def all_reduce(self, rows: Any) -> Result:
        tf = self.tf
        strategy = tf.distribute.MirroredStrategy(["/{}:{}".format(self.device, number) for number in range(2)])

        def add_up() -> Any:
            replica = tf.distribute.get_replica_context()
            row = tf.gather(rows, replica.replica_id_in_sync_group)
            return replica.all_reduce(tf.distribute.ReduceOp.SUM, row)

        run = getattr(strategy, "run", None) or strategy.experimental_run_v2
        return _result(*strategy.experimental_local_results(run(add_up)))

    def tensorrt(self, images: Any, filters: Any) -> Result:
        """TF-TRT converts only for a GPU. On the CPU this sets the converter up, and runs the original."""
        tf = self.tf
        if self.version.startswith("1."):
            raise NotOffered("builder uses the converter of TensorFlow 2")
        from tensorflow.python.compiler.tensorrt import trt_convert

        inputs = self._tensor(images, IMAGES_IN)
        weights = self._tensor(filters, FILTERS_IN).numpy()
        model = tf.Module()
        signature = [tf.TensorSpec(inputs.shape)]
        model.run = tf.function(lambda x: self._convolve(x, weights), signature, autograph=False)
        folder = tempfile.mkdtemp()
        tf.saved_model.save(model, folder, signatures=model.run)
        settings = trt_convert.DEFAULT_TRT_CONVERSION_PARAMS._replace(
            minimum_segment_size=1, max_workspace_size_bytes=1 << 28
        )
        converter = trt_convert.TrtGraphConverterV2(input_saved_model_dir=folder, conversion_params=settings)
        run = model.run
        if self.device == "GPU":
            # Up to 2.4, convert() returns nothing, so the function is read back from a saved model.
            converter.convert()
            folder = tempfile.mkdtemp()
            converter.save(folder)
            converted = tf.saved_model.load(folder)
            run = converted.signatures["serving_default"]
            if ENGINE not in _operations(run):
                raise RuntimeError("TF-TRT converted nothing")
        with self._placed():
            (output,) = tf.nest.flatten(run(inputs))
        return _place(output), output.numpy().transpose(IMAGES_OUT).tolist()

    def _compiled(self, function: Any) -> Any:
        release = tuple(map(int, self.version.split(".")[:2]))
        if release < (2, 1):
            raise NotOffered("tf.function compiles with XLA from TensorFlow 2.1 on")
        option = {"jit_compile" if release >= (2, 5) else "experimental_compile": True}
        return self.tf.function(function, autograph=False, **option)

    def _placed(self) -> Any:
        return self.tf.device("/{}:0".format(self.device))

    def _tensor(self, values: Any, axes: Any) -> Any:
        return self.tf.transpose(self.tf.constant(values), axes)

    def _convolve(self, images: Any, filters: Any) -> Any:
        return self.tf.nn.conv2d(images, filters, [1, 1, 1, 1], "VALID")


def _operations(function: Any) -> Set[str]:
    """Return its operations and those of the functions that it calls, where a loaded model keeps its work."""
    graph = function.graph.as_graph_def()
    operations = {node.op for node in graph.node}
    for called in graph.library.function:
        operations.update(node.op for node in called.node_def)
    return operations


def _place(tensor: Any) -> str:
    """Return the "GPU" of a device's name such as /job:localhost/replica:0/task:0/device:GPU:0."""
    return str(tensor.device.split(":")[-2])


def _result(*tensors: Any) -> Result:
    return one_place(list(map(_place, tensors))), [tensor.numpy().tolist() for tensor in tensors]
