"""Times ptbvec beside its peers, and prints each ratio beside its goal as Markdown tables.

Training the neural peers takes far longer, and is in compare_peers.py.
"""

import argparse
import os
import shlex
import tempfile

from bench.timing import SCRIPTS, Cost, existing, faster, fits, heading, peers_python, python, race, row, run, within

SPLIT = "--tokenizer whitespace --min-count 5"
IMPORT_NUMPY = python("import numpy")


def helper(module: str, call: str) -> str:
    return python(f"from bench import {module}; {module}.{call}")


def machine(arguments: argparse.Namespace) -> None:
    """One core's limits"""
    print(run("OPENBLAS_NUM_THREADS=1 " + helper("rivals", "machine_limits()")).output, end="")


def ptb(arguments: argparse.Namespace) -> None:
    """The Penn Treebank"""
    (first,) = race("rm -f cache/*.npz; ptbvec query toyota")
    faster(
        "first `query`", first, "the book's method", run(f"python {SCRIPTS}/book_method.py ptb.train.txt toyota"), 20
    )
    fits("its memory", first, 400)
    run("ptbvec query --all -n 1 | cut -f 1 > words.txt; cat words.txt words.txt | head -n 10000 > queries.txt")
    numpy, help_, query, piped = race(
        IMPORT_NUMPY, "ptbvec --help", "ptbvec query toyota", "ptbvec query < queries.txt", rounds=20
    )
    within("`--help`", help_, "importing NumPy", numpy, 1)
    within("a later `query`", query, "importing NumPy", numpy, 1.3)
    within("10,000 piped queries", piped, "one", query, 3)


def reading(arguments: argparse.Namespace) -> None:
    """Reading a corpus: `cooccur --min-count 5`"""
    run(helper("inputs", "other_forms('raw.txt')"))
    forms = {"CSV": "table.csv", "JSON Lines": "table.jsonl", "Parquet": "table.parquet", "20,000 files": "small-files"}
    split, line, raw, *others = race(
        *(f"ptbvec cooccur {corpus} {SPLIT} -o out" for corpus in ("split.txt", "one-line.txt")),
        *(f"ptbvec cooccur {corpus} --min-count 5 -o out" for corpus in ("raw.txt", *forms.values())),
        rounds=5,
    )
    within("one line of 100 MB", line, "short lines", split, 1)
    within("raw text, `words`", raw, "pre-split, `whitespace`", split, 2)
    for form, cost in zip(forms, others, strict=True):
        within(form, cost, "one text file", raw, 2 if "files" in form else 1.5)


def counting(arguments: argparse.Namespace) -> None:
    """Counting: `cooccur --tokenizer whitespace --min-count 5`"""
    for window in (2, 5, 10):
        ours = f"ptbvec cooccur split.txt {SPLIT} --window {window}"
        if not arguments.glove:
            row(f"window {window}", *race(f"{ours} -o out"))
            continue
        glove = shlex.quote(str(arguments.glove))
        theirs = (
            f"{glove}/vocab_count -min-count 5 -verbose 0 < split.txt > vocab.txt && "
            f"{glove}/cooccur -vocab-file vocab.txt -window-size {window} -verbose 0 < split.txt > out"
        )
        our_cost, their_cost = race(f"{ours} -o out", theirs)
        faster(f"window {window}", our_cost, "GloVe", their_cost, 5)
        if window == 5:
            run(f"{ours} --weighting harmonic -o harmonic.npz")
            difference = run(helper("rivals", "difference_from_glove('harmonic.npz', 'vocab.txt', 'out')"))
            row("harmonic counts' largest relative difference from GloVe's", difference.output.strip())


def solving(arguments: argparse.Namespace) -> None:
    """`svd --dim 100` of the `book` recipe's PPMI, at window 5"""

    def accuracy(vectors: str) -> float:
        return float(run(helper("rivals", f"share_of_neighbours('exact.npy', '{vectors}')")).output)

    run(f"ptbvec cooccur split.txt {SPLIT} --window 5 --order frequency -o - | ptbvec ppmi -o ppmi.npz")
    ours, svds = race("ptbvec svd ppmi.npz -o ours.npz", helper("rivals", "svds('ppmi.npz', 'exact.npy')"), rounds=2)
    faster(f"{accuracy('ours.npz'):.1%} of the exact top 10", ours, "`svds`", svds, 3)
    for iterations in (8, 12, 16, 24, 32):
        theirs = run(helper("rivals", f"randomized('ppmi.npz', 'theirs.npy', {iterations})"))
        if (share := accuracy("theirs.npy")) >= 0.99:
            break
    faster("the same", ours, f"`randomized_svd`, {iterations} iterations, {share:.1%}", theirs, 10)


def lookups(arguments: argparse.Namespace) -> None:
    """Using vectors of 100 dimensions"""

    def gensim(call: str) -> str:
        return python(f"from bench.in_gensim import KeyedVectors, convert, loop; {call}", peers_python())

    load = "KeyedVectors.load"
    for size in (69_000, 1_000_000):
        run(helper("inputs", f"random_vectors({size})"))
        ours, theirs, words = f"random{size}.npz", f"random{size}.kv", f"{size:,} words"
        run(gensim(f"convert('{ours}', '{theirs}')"))
        query, asked = race(f"ptbvec query -v {ours} word7", gensim(f"{load}('{theirs}').most_similar('word7')"))
        faster(f"`query`, {words}", query, "gensim", asked, 5)
        loop = run(gensim(f"loop('{theirs}')"))
        every = run(f"ptbvec query -v {ours} --all" if size < 100_000 else helper("rivals", f"own_loop('{ours}')"))
        every = every if size < 100_000 else _as_printed(every)
        faster(f"`query --all`, {words}", every, "gensim, from a sample", _as_printed(loop), 5)
        rounds = 3 if size < 100_000 else 1
        export = f"ptbvec export {ours} --to word2vec -o out"
        saved, exported = race(gensim(f"{load}('{theirs}').save_word2vec_format('out')"), export, rounds=rounds)
        faster(f"text `export`, {words}", exported, "gensim", saved, 2)
        run("mv out exported.txt")
        import_ = "ptbvec import exported.txt --from word2vec -o out"
        imported, loaded = race(import_, gensim(f"{load}_word2vec_format('exported.txt')"), rounds=rounds)
        faster(f"text `import`, {words}", imported, "gensim", loaded, 2)


def _as_printed(cost: Cost) -> Cost:
    return cost._replace(seconds=float(cost.output))


def studies(arguments: argparse.Namespace) -> None:
    """Evidence and error bars"""
    run("head -c 12000000 raw.txt | sed '$d' > part.txt")
    for corpus, size in (("part.txt", "12 MB"), ("raw.txt", "whole corpus")):
        build, counts = race(f"ptbvec build {corpus} -o built.npz", f"ptbvec cooccur {corpus} --recipe tuned -o out")
        (explain,) = race(f"ptbvec explain war peace -v built.npz --corpus {corpus}")
        within(f"`explain`, {size}", explain, "`cooccur`", counts, 1)
        within(
            f"20 resamples, {size}", run(f"ptbvec stability war -v built.npz --corpus {corpus}"), "`build`", build, 10
        )


def scale(arguments: argparse.Namespace) -> None:
    """Ten times the corpus, with a vocabulary that keeps growing"""
    run(helper("inputs", "tenfold()"))
    build = "ptbvec build --tokenizer whitespace --memory 2G -o out"
    small, large = *race(f"{build} split.txt"), run(f"{build} tenfold.txt 2>&1")
    fits("`build --memory 2G`", large, 1.25 * 2048)
    row("its corpus", large.output.partition("): ")[2].partition(", dim")[0])
    within("its time, over 10", large._replace(seconds=large.seconds / 10), "the corpus itself", small, 1.5)
    count = f"ptbvec cooccur tenfold.txt {SPLIT} --window 5 -o out"
    free, limited = race(count, f"{count} --memory 512M", rounds=1)
    within(f"`cooccur --memory 512M`, {os.path.getsize('out') >> 20:,} MB of counts", limited, "no limit", free, 2)
    fits("its memory", limited, 1.25 * 512)


def cluster(arguments: argparse.Namespace) -> None:
    """A Dask worker for each core, against threads: `cooccur --recipe tuned`"""
    run(helper("inputs", "tenfold()"))
    for corpus, size in (("split.txt", "the corpus"), ("tenfold.txt", "ten times")):
        count = f"ptbvec cooccur {corpus} --tokenizer whitespace --recipe tuned -o"
        threads = run(f"{count} threads.npz")
        workers = run(helper("cluster", f"on_workers('{count} cluster.npz')"))
        seconds, megabytes, tasks = map(float, workers.output.split())
        run("cmp threads.npz cluster.npz")
        ours = f"{seconds:.3g} s, {megabytes:,.0f} MB sent, {tasks:,.0f} tasks"
        what = f"{size}, {os.path.getsize('cluster.npz') >> 20:,} MB of counts"
        row(what, ours, f"threads: {threads}", f"{seconds / threads.seconds:.2f}× the time")


def interfaces(arguments: argparse.Namespace) -> None:
    """Every command: the command line, and against it the same call in a Python process"""
    run("head -c 200000 raw.txt | sed '$d' > small.txt")
    for corpus, size in (("small.txt", "200 kB"), ("raw.txt", "whole corpus")):
        run(f"ptbvec build {corpus} --window 4 -o other.npz")
        jobs = {
            f"tokenize {corpus} > out": f"sum(map(len, p.tokenize('{corpus}')))",
            f"cooccur {corpus} -o c.npz": f"p.cooccur('{corpus}')",
            "merge c.npz c.npz --min-count 10 -o m.npz": "p.merge(['c.npz'] * 2, min_count=10)",
            "ppmi m.npz -o p.npz": "p.ppmi('m.npz')",
            "svd p.npz -o v.npz": "p.svd('p.npz')",
            f"build {corpus} -o v.npz": f"p.build('{corpus}')",
            "query the -v v.npz": "p.load('v.npz').neighbours('the')",
            "similarity the of -v v.npz": "p.load('v.npz').similarity('the', 'of')",
            "analogy the of in -v v.npz": "p.load('v.npz').analogy('the', 'of', 'in')",
            "show p.npz the": "p.load('p.npz').contexts('the', 10)",
            "info v.npz": "p.load('v.npz').info()",
            "export v.npz --to word2vec-binary -o v.bin": "p.export('v.npz', 'out', to='word2vec-binary')",
            "import v.bin --from word2vec-binary -o out": "p.import_vectors('v.bin')",
            "plot the of -v v.npz -o out.png": "p.plot('v.npz', ['the', 'of'], output='out.png')",
            "compare v.npz other.npz": "p.compare('v.npz', 'other.npz')",
        }
        if os.path.exists("cache/msr.txt"):
            jobs["eval -v v.npz"] = "p.evaluate('v.npz')"
        for command, call in jobs.items():
            costs = race(f"ptbvec {command}", python(f"import ptbvec as p; {call}"), rounds=2)
            row(f"`{command.split()[0]}`, {size}", *costs)


SECTIONS = {
    each.__name__: each
    for each in (machine, ptb, reading, counting, solving, lookups, studies, scale, cluster, interfaces)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=existing, help="about 100 MB of English, a paragraph a line")
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; by default all")
    parser.add_argument("--glove", type=existing, help="the folder of GloVe's vocab_count and cooccur")
    parser.add_argument("--sets", type=existing, help="a folder of the benchmark sets, to time eval too")
    arguments = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["PTBVEC_HOME"] = os.path.abspath("cache")
        os.environ.pop("PTBVEC_VECTORS", None)
        os.symlink(arguments.corpus, "raw.txt")
        run("ptbvec download && " + helper("inputs", "pre_split('raw.txt')"))
        if arguments.sets:
            run(f"cp {shlex.quote(str(arguments.sets))}/*.txt cache")
        for name in arguments.sections or SECTIONS:
            heading(str(SECTIONS[name].__doc__))
            SECTIONS[name](arguments)


if __name__ == "__main__":
    main()
