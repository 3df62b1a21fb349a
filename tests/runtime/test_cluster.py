"""A real Dask scheduler and two worker processes, on loopback."""

import os
import signal

import pytest

from tests.support.supervised import contents, made_rows, trained
from wordlab import WordlabError
from wordlab.runtime import workers
from wordlab.tasks.supervised.evaluation.curves import learning_curves

distributed = pytest.importorskip("distributed")


@pytest.fixture
def scheduler():
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(**settings, silence_logs=50) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield cluster.scheduler_address, client


@pytest.mark.slow
def test_a_cluster_gives_the_local_results_even_when_a_worker_is_killed(tmp_path, scheduler, monkeypatch):
    address, client = scheduler
    monkeypatch.setenv("WORDLAB_CACHE_MB", "0")  # or the cluster would have nothing left to fit
    rows = made_rows(150, ("cat", "dog", "eel"))
    local = trained(tmp_path / "local", rows)
    local_curves = learning_curves(local, local.search_result())
    before = set(client.run(os.getpid).values())
    victims = [min(before)]

    def kill_one_midway(results, *_):
        for number, result in enumerate(results):
            if number == 5 and victims:
                os.kill(victims.pop(), signal.SIGKILL)
            yield result

    monkeypatch.setattr("wordlab.tasks.supervised.fits.track", kill_one_midway)
    with workers.cluster(address):
        assert set(workers.distributed_map(lambda _: os.getpid(), range(20))) <= before
        remote = trained(tmp_path / "remote", rows)
        remote_curves = learning_curves(remote, remote.search_result())
    assert min(before) not in client.run(os.getpid, on_error="ignore").values()
    assert contents(tmp_path / "remote") == contents(tmp_path / "local")
    assert remote_curves.equals(local_curves)


def test_an_address_that_is_no_scheduler_is_explained():
    with pytest.raises(WordlabError, match="cluster: null"), workers.cluster("nonsense://127.0.0.1:1"):
        pass
