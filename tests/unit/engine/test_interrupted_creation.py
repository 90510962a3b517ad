import signal
import threading
import time
from unittest.mock import Mock

import pytest

from builder.engine import container


def test_container_is_removed_only_once_the_engine_has_made_it():
    events = []

    def create(*arguments, **options):
        time.sleep(0.1)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGUSR1)
        time.sleep(0.2)
        events.append("created")

    api = Mock(create_container=create, remove_container=lambda *arguments, **options: events.append("removed"))
    earlier = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), container.start(api, "image"):
            pass
    finally:
        signal.signal(signal.SIGUSR1, earlier)
    assert events == ["created", "removed"]
