"""Answers a build that asks nvidia-smi which GPUs there are, with those in $BUILDER_TARGETS."""

import os
import sys
from typing import List


def answer(words: List[str], targets: List[str]) -> List[str]:
    queries = [word.partition("=")[2].split(",") for word in words if word.startswith("--query-gpu=")]
    if not queries:
        return [f"GPU {index}: NVIDIA GPU {target}" for index, target in enumerate(targets)]
    lines = [] if any("noheader" in word for word in words) else [", ".join(queries[0])]
    for index, target in enumerate(targets):
        known = {"compute_cap": target, "index": index, "count": len(targets), "name": f"NVIDIA GPU {target}"}
        lines.append(", ".join(str(known.get(field, "[N/A]")) for field in queries[0]))
    return lines


if __name__ == "__main__":
    print("\n".join(answer(sys.argv[1:], os.environ["BUILDER_TARGETS"].split())))
