"""Times whole processes side by side, and prints each ratio beside its goal.

This process stays small, and leaves all work to children: a child's peak memory starts from its parent's.
"""

import argparse
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

SCRIPTS = Path(__file__).resolve().parent.parent


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str = ""

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.megabytes:,.0f} MB"


def run(command: str) -> Cost:
    """A shell command, in which `python` and `ptbvec` are those of this environment."""
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "PYTHONPATH": str(SCRIPTS), "PYTHONDONTWRITEBYTECODE": ""}
    with open("stdout.txt", "w+") as output, open("stderr.txt", "w+") as errors:
        started = time.perf_counter()
        child = subprocess.Popen(command, shell=True, env=environment, stdin=-3, stdout=output, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        seconds, child.returncode = time.perf_counter() - started, status
        if status:
            sys.exit(f"failed: {command}\n{Path(errors.name).read_text()}")
        output.seek(0)
        return Cost(seconds, usage.ru_maxrss / 1024, output.read(10_000))


def race(*commands: str, rounds: int = 3) -> list[Cost]:
    """Each command's best time. They take turns, so that a busy moment falls on all alike."""
    results = []
    for _ in range(rounds):
        results.append([_from_a_clean_start(command) for command in commands])
    return [min(costs) for costs in zip(*results, strict=True)]


def _from_a_clean_start(command: str) -> Cost:
    """Nobody pays for removing an earlier `out`, or for writing it to disk."""
    Path("out").unlink(missing_ok=True)
    return run(command)


def existing(path: str) -> Path:
    """An argument's absolute path, since the work is done in a scratch folder."""
    if not os.path.exists(path):
        raise argparse.ArgumentTypeError(f"{path} does not exist")
    return Path(path).resolve()


def python(program: str, interpreter: str = "python") -> str:
    return f'{interpreter} -c "{program}"'


def peers_python() -> str:
    """gensim and hyperhyper have no build for ptbvec's Python."""
    if "PEERS_PYTHON" not in os.environ:
        sys.exit("set PEERS_PYTHON to a Python that has the peers, as `make bench` and `make peers` do")
    return shlex.quote(os.environ["PEERS_PYTHON"])


def heading(title: str) -> None:
    print(f"\n## {title}\n\n| what | ptbvec | against | ratio | goal |\n|---|---|---|---|---|", flush=True)


def row(what: str, ours: object, theirs: object = "", ratio: str = "", goal: str = "") -> None:
    print(f"| {what} | {ours} | {theirs} | {ratio} | {goal} |", flush=True)


def faster(what: str, ours: Cost, peer: str, theirs: Cost, goal: float) -> None:
    ratio = theirs.seconds / ours.seconds
    row(what, ours, f"{peer}: {theirs}", f"{ratio:.1f}× as fast", f"{goal:g}×" + _verdict(ratio >= goal))


def within(what: str, ours: Cost, base: str, theirs: Cost, goal: float) -> None:
    ratio = ours.seconds / theirs.seconds
    row(what, ours, f"{base}: {theirs}", f"{ratio:.2f}× the time", f"{goal:g}×" + _verdict(ratio <= goal))


def fits(what: str, ours: Cost, megabytes: float) -> None:
    row(what, ours, goal=f"{megabytes:,.0f} MB" + _verdict(ours.megabytes <= megabytes))


def _verdict(met: bool) -> str:
    return "" if met else ", missed"
