"""python -m builder_probes MODULE FUNCTION JSON: calls a probe and prints each answer as one marked line.

In place of long JSON, it takes the whole path of a file that has it.
"""

import importlib
import json
import os
import sys
import types

MARK = "builder-probe-answer:"

if __name__ == "__main__":
    module_name, function_name, arguments = sys.argv[1:]
    if os.path.isabs(arguments):
        with open(arguments) as file:
            arguments = file.read()
    module = importlib.import_module("." + module_name, __package__)
    result = getattr(module, function_name)(**json.loads(arguments))
    # A generator's answers outlive a later abort.
    answers = result if isinstance(result, types.GeneratorType) else [result]
    for answer in answers:
        print("\n" + MARK + json.dumps(answer), flush=True)
    # A framework's exit handlers may call the simulated driver after Python has shut down.
    os._exit(0)
