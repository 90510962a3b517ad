"""PyTorch's way to do each piece of work."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
from datetime import timedelta
from typing import Any

from .workload import NotOffered, Result, one_place

PEER_PATIENCE = timedelta(minutes=5)
# TorchScript watches a function's first calls, and only then compiles it.
CALLS_UNTIL_COMPILED = 4


class Work:
    def __init__(self, device: str) -> None:
        import torch

        self.torch = torch
        self.version = str(torch.__version__)
        self.device = "cuda" if device == "GPU" else "cpu"
        torch.backends.cudnn.allow_tf32 = False
        if importlib.util.find_spec("numpy"):
            # Beside a NumPy that is too new, the import only warns, and this fails.
            torch.zeros(1).numpy()
        if device == "GPU":
            torch.cuda.init()

    def matmul(self, left: Any, right: Any) -> Result:
        return _result(self._tensor(left) @ self._tensor(right))

    def convolution(self, images: Any, filters: Any) -> Result:
        return _result(self.torch.nn.functional.conv2d(self._tensor(images), self._tensor(filters)))

    def convolution_backward(self, images: Any, filters: Any) -> Result:
        inputs = [self._tensor(each).requires_grad_() for each in (images, filters)]
        (self.torch.nn.functional.conv2d(*inputs).pow(2).sum() / 2).backward()
        return _result(*(each.grad for each in inputs))

    def fft(self, signal: Any) -> Result:
        if hasattr(self.torch, "rfft"):
            return _result(*self.torch.rfft(self._tensor(signal), 1).unbind(-1))
        spectrum = self.torch.fft.rfft(self._tensor(signal))
        return _result(spectrum.real, spectrum.imag)

    def solver(self, matrix: Any, targets: Any) -> Result:
        torch = self.torch
        if hasattr(torch, "linalg") and hasattr(torch.linalg, "solve"):
            return _result(torch.linalg.solve(self._tensor(matrix), self._tensor(targets)))
        solution, _ = torch.solve(self._tensor(targets), self._tensor(matrix))
        return _result(solution)

    def jit(self, values: Any) -> Result:
        """Compile with Triton where torch.compile can use it, and else with TorchScript, which uses NVRTC."""
        torch = self.torch
        inputs = self._tensor(values)

        def function(x: Any) -> Any:
            return torch.exp(torch.sin(x)) + x

        compiled = self._compiled(function) or torch.jit.trace(function, inputs)
        outputs = [compiled(inputs) for _ in range(CALLS_UNTIL_COMPILED)]
        return _result(outputs[-1])

    def _compiled(self, function: Any) -> Any:
        """Return what torch.compile makes of the function, or None where that cannot be used."""
        on_gpu = self.device == "cuda"
        has_tools = importlib.util.find_spec("triton") and (os.environ.get("CC") or shutil.which("gcc"))
        if not hasattr(self.torch, "compile") or not has_tools:
            return None
        if on_gpu and self.torch.cuda.get_device_capability() < (7, 0):
            return None
        try:
            # For the CPU it would write C++, which is slow to compile and proves nothing of the GPU's tools.
            return self.torch.compile(function, backend="inductor" if on_gpu else "aot_eager", fullgraph=True)
        except RuntimeError as error:
            # It comes to each new Python a release or two late.
            if "supported" not in str(error):
                raise
            return None

    def training(self, samples: Any, targets: Any, steps: int, rate: float) -> Result:
        torch = self.torch
        model = torch.nn.Linear(len(samples[0]), 1, bias=False).to(self.device)
        torch.nn.init.zeros_(model.weight)
        optimizer = torch.optim.SGD(model.parameters(), lr=rate)
        for _ in range(steps):
            optimizer.zero_grad()
            torch.nn.functional.mse_loss(model(self._tensor(samples)), self._tensor(targets)).backward()
            optimizer.step()
        return _result(model.weight)

    def all_reduce(self, rows: Any) -> Result:
        if not self.torch.distributed.is_available():
            raise NotOffered("this build has no torch.distributed")
        shared = {"device": self.device, "meeting": os.path.join(tempfile.mkdtemp(), "meeting")}
        arguments = json.dumps(dict(shared, rank=1, row=rows[1]))
        command = [sys.executable, "-m", str(__package__), "work_torch", "add_up", arguments]
        peer = subprocess.Popen(command, stdout=subprocess.PIPE)
        try:
            place, own = add_up(rank=0, row=rows[0], **shared)
            printed, _ = peer.communicate()
            # Its last line is the mark of an answer, which ends with a colon, and then the answer.
            _, _, answer = printed.decode().splitlines()[-1].partition(":")
            peers_place, peers = json.loads(answer)
        finally:
            peer.kill()
        return one_place([place, peers_place]), [own, peers]

    def _tensor(self, values: Any) -> Any:
        return self.torch.tensor(values, device=self.device)


def add_up(device: str, meeting: str, rank: int, row: Any) -> Result:
    """Add up the rows as one of two processes, as in distributed training."""
    os.environ.update(GLOO_SOCKET_IFNAME="lo", NCCL_SOCKET_IFNAME="lo")
    import torch

    if device == "cuda":
        torch.cuda.set_device(rank)
    backend = "nccl" if device == "cuda" else "gloo"
    torch.distributed.init_process_group(backend, "file://" + meeting, PEER_PATIENCE, world_size=2, rank=rank)
    total = torch.tensor(row, device=device)
    torch.distributed.all_reduce(total)
    result = _result(total)
    # Neither may leave while the other still needs it.
    torch.distributed.all_reduce(total)
    total.tolist()
    return result


def _result(*tensors: Any) -> Result:
    places = ["GPU" if tensor.is_cuda else "CPU" for tensor in tensors]
    return one_place(places), [tensor.tolist() for tensor in tensors]
