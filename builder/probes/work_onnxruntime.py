"""ONNX Runtime's way to do each piece of work. It neither trains nor compiles kernels."""

import json
import os
import tempfile
from typing import Any, Dict, List, Optional

from .onnx_model import CONTRIBUTED, one_operator
from .run_onnxruntime import import_with_libraries
from .workload import NotOffered, Result, one_place


class Work:
    def __init__(self, device: str) -> None:
        self.runtime = import_with_libraries()
        self.version = self.runtime.__version__
        self.on_gpu = device == "GPU"

    def matmul(self, left: Any, right: Any) -> Result:
        return self._run("MatMul", [left, right])

    def convolution(self, images: Any, filters: Any) -> Result:
        return self._run("Conv", [images, filters])

    def fft(self, signal: Any) -> Result:
        # Each provider has only one of the two operators.
        if self.on_gpu:
            attributes = {"signal_ndim": 1, "onesided": 1, "normalized": 0}
            place, (spectrum,) = self._run("Rfft", [[signal]], attributes, CONTRIBUTED)
        elif tuple(map(int, self.version.split(".")[:2])) < (1, 12):
            raise NotOffered("its CPU provider has an FFT from 1.12 on")
        else:
            column = [[value] for value in signal]
            place, (spectrum,) = self._run("DFT", [[column]], {"onesided": 1}, operator_set=17)
        return place, list(zip(*spectrum))

    def solver(self, matrix: Any, targets: Any) -> Result:
        place, inverse = self._run("Inverse", [matrix], domain=CONTRIBUTED)
        products_place, solution = self.matmul(inverse, targets)
        return one_place([place, products_place]), solution

    def tensorrt(self, images: Any, filters: Any) -> Result:
        if not self.on_gpu:
            raise NotOffered("its TensorRT provider converts a model only on a GPU")
        return self._run("Conv", [images], provider="Tensorrt", weights=filters)

    def _run(
        self,
        operator: str,
        inputs: List[Any],
        attributes: Optional[Dict[str, int]] = None,
        domain: str = "",
        provider: str = "CUDA",
        weights: Any = None,
        operator_set: int = 13,
    ) -> Result:
        import numpy

        provider = (provider if self.on_gpu else "CPU") + "ExecutionProvider"
        options = self.runtime.SessionOptions()
        options.add_session_config_entry("session.disable_cpu_ep_fallback", "1" if self.on_gpu else "0")
        options.enable_profiling = True
        options.profile_file_prefix = os.path.join(tempfile.mkdtemp(), "profile")
        arrays = [numpy.array(each, "float32") for each in inputs]
        constant = None if weights is None else numpy.array(weights, "float32")
        model = one_operator(operator, [each.shape for each in arrays], constant, attributes, domain, operator_set)
        session = self.runtime.InferenceSession(model, options, providers=[provider])
        session.disable_fallback()
        (result,) = session.run(None, {each.name: array for each, array in zip(session.get_inputs(), arrays)})

        # Only the profile tells which provider took the operator.
        with open(session.end_profiling()) as profile:
            used = {event.get("args", {}).get("provider") for event in json.load(profile)} - {None}
        device = "GPU" if self.on_gpu else "CPU"
        places = [device if each == provider else each for each in used]
        return one_place(places), result.tolist()
