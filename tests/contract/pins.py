"""What was recorded. pinned/RELEASE/TOPIC.json gives, for each subject, the facts that stay true of it."""

import json
from pathlib import Path

PINNED = Path(__file__).with_name("pinned")


def releases():
    return sorted(folder.name for folder in PINNED.iterdir() if folder.is_dir())


def pinned(release, topic):
    path = PINNED / release / f"{topic}.json"
    return json.loads(path.read_text()) if path.exists() else {}


def pinned_by_any(topic, subject):
    return {fact for release in releases() for fact in pinned(release, topic).get(subject, [])}
