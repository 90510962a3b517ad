"""Pins what the code on PYTHONPATH offers beyond what is pinned already.

    PYTHONPATH=CHECKOUT python -m tests.contract.record RELEASE [--files]

`pinned/released` is of commit 2410149, and `pinned/additions` of what has come since. Record each new release into a
folder of its own, and never edit an earlier one: a test that fails here has found a broken promise.
With --files, it also keeps a file of each stored format, which is needed only when a format changes.
"""

import argparse
import json
import shutil

from tests.contract.bench import open_bench
from tests.contract.pins import PINNED, pinned_by_any
from tests.contract.runs import Runs
from tests.contract.topics import TOPICS


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=1) + "\n")


def record_topics(runs, folder):
    for topic, observe in TOPICS.items():
        new = {}
        for subject, facts in sorted(observe(runs).items()):
            if unpinned := set(facts) - pinned_by_any(topic, subject):
                new[subject] = sorted(unpinned)
        if new:
            write_json(folder / f"{topic}.json", new)


def record_files(runs, folder):
    bench, digests = runs.bench, {}
    # It saves the variant's lock, and then finds no engine.
    bench.run(runs.project, "build", "new", "--variant", "jupyter", status=3)
    for name, source in {"by-add": "images/new", "by-init": "app", "extended": "extended"}.items():
        shutil.copytree(runs.project / source, folder / name, ignore=shutil.ignore_patterns("Dockerfile*"))
        digests[name] = bench.json(runs.project, "show", source)["lock_digest"]
    write_json(folder / "digests.json", digests)

    def keep(text, name):
        # The one change: the venv that stood for an image is somewhere on this machine.
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text.replace(str(runs.small_venv), "/opt/python").replace(str(bench.root), "/tmp"))

    keep(bench.run(runs.project, "test", "--python", runs.small_venv, "--json", status=1), "test-report.json")
    keep((runs.workshop / "images/small/image.portable.report.json").read_text(), "image.portable.report.json")
    keep((runs.workshop / "published/small.pushed.json").read_text(), "small.pushed.json")
    published = runs.printed["publish"][0][0]["id"][7:19]
    for kind in ("made", "reports"):
        keep((runs.workshop / ".state/builder" / kind / published).read_text(), f"{kind}/{published}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("release")
    parser.add_argument("--files", action="store_true")
    arguments = parser.parse_args()
    folder = PINNED / arguments.release
    if folder.exists():
        parser.error(f"{folder} is there already. Name a new release.")
    with open_bench() as bench:
        runs = Runs(bench)
        record_topics(runs, folder)
        if arguments.files:
            record_files(runs, folder / "files")


if __name__ == "__main__":
    main()
