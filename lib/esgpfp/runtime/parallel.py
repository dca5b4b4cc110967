"""Threads for array code, which mostly runs without the interpreter's lock."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor


def ordered_map[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    """Like `map`, on threads. It reads only as far ahead as it has workers."""
    with ThreadPoolExecutor(workers) as pool:
        yield from pool.map(function, items, buffersize=workers)
