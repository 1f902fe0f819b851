"""Jobs are taken a few at a time, so a long stream needs little memory and Ctrl-C has little to wait for."""

import threading
from itertools import count

from ptbvec.execution.executor import Executor


def test_an_endless_stream_of_jobs_is_read_only_a_little_ahead():
    numbers = count()
    results = Executor({"threads": 2}).map(abs, ((number,) for number in numbers))
    assert [next(results) for _ in range(3)] == [0, 1, 2]
    assert next(numbers) < 10


def test_queued_jobs_are_dropped_when_the_reader_stops():
    executor, release, started = Executor({"threads": 1}), threading.Event(), []
    executor.threads = 4  # queues more than its one thread can start

    def job(number):
        started.append(number)
        return number and release.wait()

    results = executor.map(job, [(number,) for number in range(100)])
    next(results)
    results.close()
    release.set()
    executor.run_here(abs, [(0,)])
    assert started in ([0], [0, 1])
