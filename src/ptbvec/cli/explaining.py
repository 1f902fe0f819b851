"""The `explain` command."""

import json
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import click

import ptbvec
from ptbvec.analysis.options import CONTEXTS, SOURCE_LINES
from ptbvec.cli.output import Column, Printer, format_option, printable, say
from ptbvec.cli.shared import FILE, count_option, refuse_typed, vectors_option
from ptbvec.cli.studying import (
    CommandWithCorpus,
    corpus_option,
    open_dense_vectors,
    study_option,
    working,
    working_options,
)
lazy from ptbvec.analysis.concordance import Source
lazy from ptbvec.analysis.explain import Context, Explanation


@click.command(cls=CommandWithCorpus)
@click.argument("a")
@click.argument("b", required=False)
@corpus_option(required=False)
@click.option("--counts", type=FILE, metavar="FILE", help="The corpus's counts, which give contexts but no lines.")
@count_option("How many contexts.", CONTEXTS)
@study_option("lines", SOURCE_LINES)
@vectors_option
@format_option
@working_options
def explain(
    a: str, b: str | None, corpus: Sequence[str], vectors: str | None, style: str, quiet: bool, **options: Any
) -> int:
    """Show the contexts that make A like B, and lines of the corpus in which they occur.

    With A alone, show its strongest contexts.

    \b
    Examples:
      ptbvec explain terror turreted --corpus speeches/
      ptbvec explain toyota --counts cooccur.npz
    """
    if not (corpus or options["counts"]):
        raise click.UsageError("give --corpus or --counts")
    if options["lines"] and not corpus:
        refuse_typed("lines", because="needs --corpus, as counts hold no text")
    space = open_dense_vectors(vectors, [*corpus, options["counts"]])
    if unknown := [word for word in (a, b) if word is not None and word not in space]:
        for word in unknown:
            say(str(space.unknown(word)))
        return 1
    with working(options, quiet):
        found = ptbvec.explain(space, a, b, corpus=corpus or None, **options)
    if style == "json":
        click.echo(json.dumps(_as_json(found), ensure_ascii=False))
    elif style == "table":
        sys.stdout.writelines(printable(line) + "\n" for line in _report(found))
    else:
        _print_tsv(found, with_sources=bool(corpus and options["lines"]))
        if not quiet:
            say("; ".join(_summary(found)))
    return 0


def _summary(found: Explanation) -> Iterator[str]:
    likeness = found.likeness
    if likeness:
        spelling = f", of which {likeness.from_spelling:.3f} comes" if likeness.from_spelling else ", none of it"
        yield f"{' and '.join(found.words)}: cosine {likeness.cosine:.3f}{spelling} from spelling"
    if not found.contexts:
        yield "they share no context" if likeness else f"{found.words[0]} has no context with a positive PMI"
        return
    whole = f"their PPMI rows' cosine, {likeness.ppmi_cosine:.3f}" if likeness else f"{found.words[0]}'s PPMI row"
    share = sum(context.share for context in found.contexts)
    yield f"{len(found.contexts)} of {found.all_contexts:,} contexts make {share:.1%} of {whole}"


def _report(found: Explanation) -> Iterator[str]:
    """Quotations are too long for a table's cells, so they go under their context."""
    yield from _summary(found)
    width = max((len(context.context) for context in found.contexts), default=0)
    for number, context in enumerate(found.contexts):
        if context.sources or not number:
            yield ""
        cells = zip(found.words, context.counts, context.ppmi, strict=True)
        numbers = "   ".join(f"{word}: count {count:6.2f}, PPMI {ppmi:5.2f}" for word, count, ppmi in cells)
        yield f"{context.context:{width}}  {context.share:6.1%}   {numbers}"
        yield from dict.fromkeys(f"    {_place(source)}: {source.text}" for source in context.sources)


def _place(source: Source) -> str:
    return (
        f"{source.file}:{source.number}" if source.unit == "line" else f"{source.file}, {source.unit} {source.number}"
    )


def _numbers(context: Context) -> list[Any]:
    pairs = zip(context.counts, context.ppmi, strict=True)
    return [context.context, context.share, *(*pair for pair in pairs)]


def _print_tsv(found: Explanation, with_sources: bool) -> None:
    columns = [Column("context"), Column("share", ".6f")]
    columns += [Column("count", ".6f"), Column("ppmi", ".6f")] * len(found.words)
    if not with_sources:
        Printer("tsv", columns).print(map(_numbers, found.contexts))
        return
    columns += [Column("word"), Column("file"), Column("number", "d"), Column("text")]
    rows = []
    for context in found.contexts:
        quoted: list[Any] = [(each.word, printable(each.file), each.number, each.text) for each in context.sources]
        rows += [[*_numbers(context), *cells] for cells in quoted or [[None] * 4]]
    Printer("tsv", columns).print(rows)


def _as_json(found: Explanation) -> dict[str, Any]:
    contexts = [each._asdict() | {"sources": [source._asdict() for source in each.sources]} for each in found.contexts]
    likeness = found.likeness._asdict() if found.likeness else {}
    return {"words": found.words, **likeness, "all_contexts": found.all_contexts, "contexts": contexts}
