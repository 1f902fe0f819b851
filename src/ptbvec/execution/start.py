"""Chooses the executor that the options ask for."""

from ptbvec.execution.executor import Executor
from ptbvec.options import Settings


def start_executor(options: Settings) -> Executor:
    if not options.get("scheduler"):
        return Executor(options)
    from ptbvec.execution.cluster import Cluster

    return Cluster(options)
