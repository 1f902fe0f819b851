"""Runs a command on a cluster of this machine's cores, and says what that took."""

import os
import subprocess
import time

import psutil
from distributed import Client, LocalCluster


def on_workers(command: str) -> None:
    """Prints the seconds, the megabytes that crossed the loopback network, and the number of tasks."""

    def sent() -> int:
        return psutil.net_io_counters(pernic=True)["lo"].bytes_sent

    shape = {"n_workers": os.process_cpu_count(), "threads_per_worker": 1}
    with LocalCluster(host="127.0.0.1", dashboard_address="127.0.0.1:0", **shape) as cluster, Client(cluster) as client:
        before, started = sent(), time.perf_counter()
        subprocess.run([*command.split(), "--scheduler", cluster.scheduler_address], check=True)
        seconds = time.perf_counter() - started
        tasks = client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)
        print(seconds, (sent() - before) >> 20, tasks)
