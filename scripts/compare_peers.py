"""Trains gensim's CBOW and skip-gram, fastText and hyperhyper beside ptbvec, and prints times and scores.

Give a corpus that is already split by white space, so that all see the same tokens.
"""

import argparse
import os
import shlex
import tempfile

from bench.timing import SCRIPTS, existing, peers_python, race, run
from peers import PEERS


def scores(files: dict[str, str]) -> dict[str, list[float]]:
    """Mean Spearman correlation; 3CosAdd on Google's two halves and on MSR. All on the common vocabulary."""
    import numpy as np

    import ptbvec

    def opened(path: str) -> ptbvec.Vectors:
        with np.load(path) as members:
            return ptbvec.from_arrays(members["words"].tobytes().decode().split("\n"), members["vectors"])

    results = ptbvec.evaluate({name: opened(path) for name, path in files.items()})
    columns = [("google", "semantic"), ("google", "syntactic"), ("msr", "total")]
    table = {}
    for name in files:
        own = [result for result in results if result.vectors == name]
        analogies = {(each.benchmark, each.section): each.score for each in own if each.measure == "3cosadd"}
        similarity = np.mean([each.score or 0 for each in own if each.measure == "spearman"])
        table[name] = [similarity, *(analogies[column] or 0 for column in columns)]
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=existing)
    parser.add_argument("--min-count", type=int, default=5)
    parser.add_argument("--dim", type=int, default=100)
    parser.add_argument("--peers", nargs="*", choices=list(PEERS), default=list(PEERS))
    arguments = parser.parse_args()
    corpus, min_count, dim = shlex.quote(str(arguments.corpus)), arguments.min_count, arguments.dim
    build = f"ptbvec build {corpus} --tokenizer whitespace --min-count {min_count}"
    own = {"ptbvec": f"--dim {dim}", "ptbvec, no subwords": f"--dim {dim} --subwords off", "ptbvec, own `--dim`": ""}
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        files = {name: f"{number}.npz" for number, name in enumerate([*own, *arguments.peers])}
        costs = dict(zip(own, race(*(f"{build} {flags} -o {files[name]}" for name, flags in own.items())), strict=True))
        for peer in arguments.peers:
            costs[peer] = run(f"{peers_python()} {SCRIPTS}/peers.py {peer} {corpus} {min_count} {dim} {files[peer]}")
        print("| | time, memory | time over ptbvec's | similarity | semantic | syntactic | MSR |\n" + "|---" * 7 + "|")
        for name, values in scores(files).items():
            ratio = costs[name].seconds / costs["ptbvec"].seconds
            print(f"| {name} | {costs[name]} | {ratio:.1f}× |", *(f"{value:.3f} |" for value in values))


if __name__ == "__main__":
    main()
