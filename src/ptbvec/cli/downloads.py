"""The `download` command."""

from collections.abc import Sequence

import click

import ptbvec
from ptbvec.cli.output import Column, Printer, format_option
from ptbvec.cli.progress import progress_bars
from ptbvec.cli.shared import reporting_options
from ptbvec.datasets import DATASETS


@click.command()
@click.argument("names", metavar="[NAME]...", nargs=-1, type=click.Choice(list(DATASETS), case_sensitive=False))
@click.option("-o", "--output", type=click.Path(), metavar="DIR", default=".", help="Where to put the files.")
@click.option("--list", "only_list", is_flag=True, help="List the data sets.")
@format_option
@reporting_options
def download(names: Sequence[str], output: str, only_list: bool, style: str, progress: bool, quiet: bool) -> None:
    """Fetch data sets, by default the Penn Treebank, and print the path of each file.

    \b
    Examples:
      ptbvec download
      ptbvec download text8 -o data
    """
    if only_list:
        rows = [(name, list(dataset.files), dataset.about) for name, dataset in DATASETS.items()]
        Printer(style, [Column("name"), Column("files"), Column("about")]).print(rows)
        return
    printer = Printer("json" if style == "json" else "tsv", [Column("path")])
    for name in names or ["ptb"]:
        with progress_bars(progress, quiet) as report:
            paths = ptbvec.download(name, output, report)
        printer.print([str(path)] for path in paths)
