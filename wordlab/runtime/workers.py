"""One way to spread work: over this machine's cores, or over a Dask cluster."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from typing import Any, TypeVar

from wordlab.runtime.errors import WordlabError

T = TypeVar("T")

_client: ContextVar[Any] = ContextVar("dask_client", default=None)
_inside_pool: ContextVar[bool] = ContextVar("inside_pool", default=False)


def thread_count() -> int:
    """Every core, unless WORDLAB_THREADS says otherwise or the caller is itself one of many tasks."""
    if _inside_pool.get():
        return 1
    setting = os.environ.get("WORDLAB_THREADS", "")
    if setting.isdigit() and int(setting) > 0:
        return int(setting)
    from joblib import cpu_count  # it also knows a container's share of the cores

    return int(cpu_count())


@contextmanager
def cluster(address: str | None) -> Iterator[None]:
    """Send the `distributed_map` calls of this block to the Dask scheduler at `address`, if there is one."""
    if address is None:
        yield
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise WordlabError("cluster is set, but Dask is missing. Run: pip install 'dask[distributed]'") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WordlabError(
            f"No Dask scheduler answers at {address} ({error}). Start one, or set cluster: null in params.yaml."
        ) from None
    token = _client.set(client)
    try:
        with client:
            if not client.nthreads():
                raise WordlabError(f"The scheduler at {address} has no workers. Start some: dask worker {address}")
            yield
    except (CancelledError, KilledWorker) as error:
        raise WordlabError(
            f"The cluster at {address} lost the work ({error}). "
            "Check the scheduler and the workers' memory, then run again."
        ) from None
    finally:
        _client.reset(token)


def threads(function: Callable[..., T], items: Iterable[Any], *shared: Any) -> Iterator[T]:
    """Yield `function(item, *shared)` in order, computed on this machine's cores."""
    rest = iter(items)
    head = list(islice(rest, 2))
    count = thread_count() if len(head) > 1 else 1  # a single item waits neither for joblib nor for threads to start
    items = chain(iter(head), rest)  # `chain` keeps its arguments to the end, and a spent iterator holds nothing
    del head
    if count == 1:
        yield from (function(item, *shared) for item in items)
        return
    pool = ThreadPoolExecutor(count, initializer=_inside_pool.set, initargs=(True,))
    try:
        yield from _in_order(lambda item: pool.submit(function, item, *shared), items, 2 * count)
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def in_background(function: Callable[[], T]) -> Iterator[Callable[[], T]]:
    """Start `function` beside the block, and yield a call that gives its result. On one thread, that call runs it."""
    if thread_count() == 1:
        yield function
        return
    with ThreadPoolExecutor(1) as pool:
        yield pool.submit(function).result


@contextmanager
def thread_pool() -> Iterator[Callable[[Callable[[Any], None], list[Any]], None]]:
    """For hundreds of rounds of a few milliseconds: yields `run(function, items)`, which returns when all are done.

    Its threads last for the whole block, and the caller works too, so it never waits for one to wake.
    """
    others = thread_count() - 1

    def run(function: Callable[[Any], None], items: list[Any]) -> None:
        queue = iter(items)
        joined = [pool.submit(deque, map(function, queue), 0) for _ in range(min(others, len(items) - 1))]
        deque(map(function, queue), 0)
        for future in joined:
            if not future.cancel():
                future.result()

    with ThreadPoolExecutor(max(others, 1)) as pool:
        yield run


def processes(function: Callable[..., T], items: Iterable[Any], *shared: Any) -> Iterator[T]:
    """Like `threads`, for work that holds the interpreter's lock or has global state."""
    from joblib import Parallel, delayed

    pool = Parallel(thread_count(), batch_size=1, return_as="generator")
    return pool(delayed(function)(item, *shared) for item in items)


def distributed_map(function: Callable[..., T], items: Iterable[Any], *shared: Any) -> Iterator[T]:
    """Like `threads`, but on the cluster when there is one. `shared` is sent once, not with each item."""
    client = _client.get()
    if client is None:
        return threads(function, items, *shared)
    # Submitted, not scattered: the scheduler keeps a copy and can resend it when a worker dies.
    held = client.submit(_Parcel.open, _Parcel(shared), pure=False)
    ahead = 2 * max(sum(client.nthreads().values()), 1)
    return _in_order(lambda item: client.submit(_run, function, _Parcel(item), held, pure=False), items, ahead)


class _Parcel:
    """Hides a value from Dask, which would search tuples and lists for tasks."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def open(self) -> Any:
        return self.value


def _run(function: Callable[..., T], item: _Parcel, shared: tuple[Any, ...]) -> T:
    _inside_pool.set(True)
    return function(item.open(), *shared)


def _in_order(submit: Callable[[Any], Any], items: Iterable[Any], ahead: int) -> Iterator[Any]:
    # Only a few items are in flight, so a stream of batches is never held whole.
    pending: deque[Any] = deque()
    for item in items:
        pending.append(submit(item))
        if len(pending) >= ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()
