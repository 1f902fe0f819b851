"""A real scheduler and two worker processes, on the loopback address."""

import gzip
import os
import signal
from pathlib import Path

import naive
import numpy as np
import pytest
from distributed import Client, LocalCluster

import ptbvec
from ptbvec.corpus import batches
from ptbvec.counting import segments


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as running:
        yield running


@pytest.fixture
def corpus(monkeypatch):
    """A file that is read in byte ranges, and some that are read whole."""
    monkeypatch.setattr(batches, "BATCH_BYTES", 8000)
    monkeypatch.setattr(segments, "LONGEST_SEGMENT_ON_A_WORKER", 30_000)
    monkeypatch.setattr(segments, "BLOCK_CELLS", 20_000)
    texts = [naive.as_text(naive.topic_spans(seed, 1200, words_a_topic=12)) for seed in range(3)]
    Path("texts").mkdir()
    Path("texts/a.txt").write_bytes((texts[0].replace("\n", " ") + texts[1].replace("\n", "\r\n")).encode("utf-8-sig"))
    Path("texts/b.txt.gz").write_bytes(gzip.compress(texts[2].encode()))
    Path("texts/c.csv").write_text("id,text\n1,t1w1 t1w2 new\n")
    return "texts"


def tasks_so_far(cluster):
    return cluster.scheduler.n_tasks


def same_bytes(first, second):
    return Path(first).read_bytes() == Path(second).read_bytes()


def test_stages_on_a_cluster_give_the_same_files(cli, cluster, corpus):
    for place, flags in (("here", []), ("there", ["--scheduler", cluster.scheduler_address])):
        counting = ["--window", 4, "--weighting", "harmonic", "--min-count", 2, "--phrases", "-"]
        tasks = [tasks_so_far(cluster)]
        cli("cooccur", corpus, *counting, "-o", f"{place}.counts", *flags, stdin="t1w0 t1w1")
        tasks.append(tasks_so_far(cluster))
        cli("ppmi", "-o", f"{place}.ppmi", *flags, stdin=Path(f"{place}.counts").read_bytes())
        tasks.append(tasks_so_far(cluster))
        cli("svd", f"{place}.ppmi", "--dim", 8, "--solver", "lanczos", "-o", f"{place}.vectors", *flags)
        assert (np.diff([*tasks, tasks_so_far(cluster)]) > 0).tolist() == [bool(flags)] * 3
    assert same_bytes("here.counts", "there.counts") and same_bytes("here.ppmi", "there.ppmi")
    here, there = (naive.cosines(ptbvec.load(f"{place}.vectors").matrix) for place in ("here", "there"))
    assert np.abs(here - there).max() < 1e-4


@pytest.mark.parametrize("moment", ["reading", "counting"])
def test_a_worker_killed_in_mid_run(cluster, corpus, moment):
    with Client(cluster, set_as_default=False) as client:
        client.wait_for_workers(2)
        victims = [min(client.run(os.getpid).values())]

    def kill(task, done, total):
        if task == moment and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    ptbvec.cooccur(corpus, window=5, output="here")
    before = tasks_so_far(cluster)
    ptbvec.cooccur(corpus, window=5, output="there", scheduler=cluster.scheduler_address, progress=kill)
    assert not victims and tasks_so_far(cluster) > before and same_bytes("here", "there")


def test_a_workers_error_reaches_the_user(cli, cluster):
    Path("a.txt").write_bytes(b"a\n\xff")
    cli("cooccur", "a.txt", "--scheduler", cluster.scheduler_address).is_refusal("a.txt, line 2", "--encoding")


def test_calls_share_one_connection(cluster):
    connections = []
    for _ in range(3):
        ptbvec.cooccur([["a", "b"]], scheduler=cluster.scheduler_address)
        connections.append(len(cluster.scheduler.clients))
    assert len(set(connections)) == 1
