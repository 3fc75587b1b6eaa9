"""Recursion without the call stack: a chain of 65,536 inputs is 131,072 nodes deep."""

from collections.abc import Callable, Generator, Hashable
from typing import TypeVar

A = TypeVar("A", bound=Hashable)
R = TypeVar("R")

Recursive = Generator[A, R, R]


def recurse(function: Callable[[A], Recursive[A, R]], argument: A) -> R:
    """Run a function that writes its recursive calls as `yield argument`, once per argument.

    >>> def fibonacci(n):
    ...     return n if n < 2 else (yield n - 1) + (yield n - 2)
    >>> recurse(fibonacci, 5000) % 1000
    125
    """
    results: dict[A, R] = {}
    stack = [(argument, function(argument))]
    last: A | None = None
    while stack:
        current, call = stack[-1]
        try:
            last = next(call) if last is None else call.send(results[last])
        except StopIteration as finished:
            results[current], last = finished.value, current
            stack.pop()
        else:
            if last not in results:
                stack.append((last, function(last)))
                last = None
    return results[argument]
