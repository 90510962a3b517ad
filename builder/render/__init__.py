"""From a lock to a Dockerfile and its context, with no network and no engine."""
