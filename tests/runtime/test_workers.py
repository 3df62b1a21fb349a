import weakref
from threading import Barrier

from wordlab.runtime.workers import threads


def test_threads_let_go_of_the_first_items_too(monkeypatch):
    monkeypatch.setenv("WORDLAB_THREADS", "2")
    seen, in_step = [], Barrier(2)

    def items():
        for number in range(30):
            item = {number}
            seen.append(weakref.ref(item))
            yield item

    def first_still_held(_):
        in_step.wait(60)  # or a slow thread could still be at one of the first
        return any(held() for held in seen[:2])

    found = list(threads(first_still_held, items()))
    assert found[0]
    assert not any(found[10:])
