"""Chooses the executor that the options ask for."""

from ptbvec.execution.executor import Executor
from ptbvec.options import Settings
lazy from ptbvec.execution.cluster import Cluster


def start_executor(options: Settings) -> Executor:
    if not options.get("scheduler"):
        return Executor(options)
    return Cluster(options)
