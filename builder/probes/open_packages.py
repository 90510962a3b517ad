"""Opens the libraries of GPU packages, each package in a process of its own."""

import ctypes
import glob
import importlib
import os
from functools import partial
from typing import Any, Dict, Iterator, List

from . import libraries
from .forking import Result, run_apart
from .loader import Library
from .stand_ins import StandIns

Plan = Dict[str, Any]
Step = Dict[str, Any]


def open_all(frameworks: List[str], plans: List[Plan]) -> Iterator[Dict[str, Any]]:
    """Answer once when the frameworks are imported, then once for each plan of builder.suites.gpu_packages.plan."""
    for module in frameworks:
        importlib.import_module(module)
    yield {}
    for plan in plans:
        yield _open_package(plan)


def _open_package(plan: Plan) -> Dict[str, Any]:
    """Importing a package may load what the loader would not find. That is slow, so it waits for a step to fail."""
    steps = plan["steps"]
    _, results = _run(plan, [], steps)
    failed = [index for index, result in enumerate(results) if "path" not in result and not steps[index]["optional"]]
    if not failed and not plan["must_import"]:
        return {"results": results, "import_error": None}

    modules = plan["modules"] + [steps[index]["module"] for index in failed]
    imports, again = _run(plan, list(dict.fromkeys(filter(None, modules))), [steps[index] for index in failed])
    for index, result in zip(failed, again):
        results[index] = result
    errors = [each.get("error") or each.get("log") or each["death"] for each in imports if each]
    return {"results": results, "import_error": errors[0] if errors else None}


def _run(plan: Plan, modules: List[str], steps: List[Step]) -> Any:
    # It is used only in the children, so each begins with a new one.
    stand_ins = StandIns(plan["finds_wheels"])
    imports = [partial(_import, module, stand_ins) for module in modules]
    return run_apart(list(imports), [partial(_take, step, stand_ins) for step in steps])


def _import(module: str, stand_ins: StandIns) -> Result:
    try:
        importlib.import_module(module)
    except Exception as error:
        if stand_ins.mend(str(error)):
            return _import(module, stand_ins)
        return {"error": "{}: {}".format(type(error).__name__, error)}
    return {}


def _take(step: Step, stand_ins: StandIns) -> Result:
    result = _open(step)
    while "error" in result and stand_ins.mend(result["error"]):
        result = _open(step)
    return result


def _open(step: Step) -> Result:
    name, caller = step["name"], step["caller"]
    try:
        if not caller:
            # Every symbol is bound at once. A lazy load would pass, and fail at the first call.
            ctypes.CDLL(name, os.RTLD_NOW)
            return {"path": name}
        if step["front"]:
            caller = Library(step["front"], caller).path
            beside = sorted(glob.glob(os.path.join(glob.escape(os.path.dirname(caller)), name)))
            name = os.path.basename(beside[0]) if beside else name
    except OSError as error:
        return {"error": str(error)}
    result = libraries.load(name, caller)
    result.pop("brings", None)
    if step["compiles"] and "path" in result:
        compiled = libraries.compile_kernel(name, caller)
        if "error" in compiled:
            return {"error": "{} cannot compile a kernel: {}".format(name, compiled["error"])}
    return result
