"""Threads for requests. Unlike an executor's, they do not hold up the end of a command that fails or is interrupted."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from multiprocessing.pool import ThreadPool
from typing import Any

Submit = Callable[..., Future[Any]]


@contextmanager
def threads(count: int) -> Iterator[Submit]:
    """Yield what starts a function with its arguments. Calls that have not ended with the block are abandoned."""
    with ThreadPool(count) as pool:

        def submit(function: Callable[..., Any], *arguments: Any) -> Future[Any]:
            future: Future[Any] = Future()
            pool.apply_async(function, arguments, callback=future.set_result, error_callback=future.set_exception)
            return future

        yield submit
