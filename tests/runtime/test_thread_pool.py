import threading

import pytest

from wordlab.runtime.workers import thread_pool


@pytest.mark.parametrize("threads", ["1", "4"])
def test_a_round_does_each_item_once_before_it_returns(threads, monkeypatch):
    monkeypatch.setenv("WORDLAB_THREADS", threads)
    with thread_pool() as run:
        for size in range(50):
            done = []
            run(done.append, list(range(size)))
            assert sorted(done) == list(range(size))


def test_an_error_in_another_thread_reaches_the_caller(monkeypatch):
    monkeypatch.setenv("WORDLAB_THREADS", "2")
    both, caller = threading.Barrier(2, timeout=30), threading.current_thread()

    def work(item):
        both.wait()
        if threading.current_thread() is not caller:
            raise KeyError(item)

    with thread_pool() as run, pytest.raises(KeyError):
        run(work, [0, 1])
