"""Has PyTorch answer a set-up script as it would on the lowest GPU in $BUILDER_TARGETS. Python imports it at start."""

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType, SimpleNamespace
from typing import Any, Optional


def pretend(cuda: Any) -> None:
    # nvcc.py adds the later GPUs to a list that has only this one.
    target = os.environ["BUILDER_TARGETS"].split()[0]
    major, minor = map(int, target.split("."))
    name = f"NVIDIA GPU {target}"
    answers = {
        "is_available": True,
        "device_count": 1,
        "current_device": 0,
        "get_device_capability": (major, minor),
        "get_device_name": name,
        "get_device_properties": SimpleNamespace(name=name, major=major, minor=minor),
        "is_bf16_supported": major >= 8,
    }
    for function, answer in answers.items():
        setattr(cuda, function, lambda *arguments, answer=answer, **keywords: answer)


class AfterTorch:
    """PyTorch's own start would take the answers for a driver, so they change only once it is imported."""

    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> Optional[ModuleSpec]:
        spec = PathFinder.find_spec(name, path) if name == "torch" else None
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_pretend(module: ModuleType) -> None:
                execute(module)
                pretend(module.cuda)

            spec.loader.exec_module = execute_and_pretend  # type: ignore[method-assign]
        return spec


sys.meta_path.insert(0, AfterTorch)
