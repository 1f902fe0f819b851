"""The `ptbvec` command: finds a subcommand, and turns every failure into one line and a status."""

import gc
import os
import signal
import stat
import sys
from contextlib import suppress
from importlib import import_module
from itertools import pairwise
from typing import Any, NoReturn
lazy import threading

import click

import ptbvec
from ptbvec.cli.output import say
from ptbvec.errors import OptionError, PtbvecError
from ptbvec.files import FAILURE_MARK

# Each command's module and summary. Only the module that is asked for is loaded.
_SECTIONS = {
    "Make vectors": {
        "build": ("stages", "Corpus to vectors: the next three in one."),
        "cooccur": ("stages", "Count which words stand near each other."),
        "ppmi": ("stages", "Weigh counts by positive pointwise mutual information."),
        "svd": ("stages", "Reduce PPMI to word vectors."),
        "merge": ("stages", "Add count files by word."),
        "tokenize": ("stages", "Print the tokens as they will be counted."),
        "download": ("downloads", "Fetch the Penn Treebank, text8 or a benchmark set."),
    },
    "Look things up": {
        "query": ("lookups", "List a word's nearest neighbours."),
        "similarity": ("lookups", "Give the cosine of two words."),
        "analogy": ("lookups", "A is to B as C is to what?"),
        "show": ("inspection", "Print a file's numbers, or a word's strongest contexts."),
        "info": ("inspection", "Say what a file is and how it was made."),
    },
    "Study vectors": {
        "explain": ("explaining", "Show the contexts and lines that make two words alike."),
        "stability": ("resampling", "Show which neighbours survive resampling the corpus."),
        "compare": ("comparing", "List the words whose company changed between two corpora."),
        "eval": ("evaluation", "Score vectors on word similarity and analogies."),
    },
    "Take them elsewhere": {
        "export": ("interchange", "Write word2vec, GloVe, TSV, Parquet and other formats."),
        "import": ("interchange", "Read word2vec, GloVe or fastText vectors."),
        "plot": ("plotting", "Draw a map of words, or the singular values."),
    },
}
COMMANDS = {**commands for commands in _SECTIONS.values()}
_CLOSED_PIPE_STATUS = 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, summary = COMMANDS[cmd_name]
        found = vars(import_module(f"ptbvec.cli.{module}")).values()
        command = next(each for each in found if isinstance(each, click.Command) and each.name == cmd_name)
        command.short_help = summary
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            status = super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:  # `| head` has all it wants
            return _CLOSED_PIPE_STATUS
        return status

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(10), summary) for name, (_, summary) in commands.items()])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(ptbvec.__version__, message="ptbvec %(version)s")
def cli() -> None:
    """Word vectors by counting: co-occurrence, PPMI, SVD, nearest words.

    \b
    Examples:
      ptbvec query toyota
      ptbvec build my-texts/ && ptbvec query freedom
    """


def main(arguments: list[str] | None = None) -> int:
    """Runs a command line and gives its exit status."""
    try:
        return cli.main(arguments, "ptbvec", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "ptbvec"
        return _fail(f"{' '.join(error.format_message().split()).rstrip('.')}; see {command} --help", 2)
    except PtbvecError as error:
        return _fail(str(error), 2 if isinstance(error, OptionError) else 1)
    except MemoryError:
        return _fail("out of memory; close other programs or, for a stage, give a lower --memory", 1)
    except OSError as error:
        return _fail(f"{error.filename or 'input or output failed'}: {error.strerror or error}", 1)
    except click.Abort, KeyboardInterrupt:
        return 128 + signal.SIGINT


def _fail(message: str, status: int) -> int:
    say(message)
    return status


def _unwind(number: int, frame: Any) -> NoReturn:
    """Leaves by the usual way, so that a half-written file is removed."""
    raise SystemExit(128 + number)


def _stop_after_all(ignored: Any) -> None:
    """Python drops an exception that is raised inside a finalizer, so a signal that lands in one is sent again."""
    if not isinstance(ignored.exc_value, SystemExit | KeyboardInterrupt):
        return sys.__unraisablehook__(ignored)
    number = getattr(ignored.exc_value, "code", 128 + signal.SIGINT) - 128
    return threading.Timer(0.01, os.kill, [os.getpid(), number]).start()


def _pipes_an_npz(arguments: list[str]) -> bool:
    """Goes by the arguments as they were typed, since they may be what failed."""
    typed = {*arguments, *map(" ".join, pairwise(arguments))}
    is_piped = not typed.isdisjoint(["-o -", "-o-", "--output -", "--output=-"])
    return is_piped and arguments[0] not in ("export", "plot") and stat.S_ISFIFO(os.fstat(1).st_mode)


def run() -> NoReturn:
    # A command makes few cycles, and looking for them takes a tenth of a query's time.
    gc.set_threshold(200_000)
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # closed, as by `2>&-`
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")  # type: ignore[union-attr]
    for name in ("SIGTERM", "SIGHUP"):
        if signal.getsignal(getattr(signal, name, signal.SIGTERM)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), _unwind)
    sys.unraisablehook = _stop_after_all
    try:
        status = main()
    except SystemExit as stop:  # a signal, or shell completion
        status = int(stop.code or 0)
    with suppress(OSError):
        if status and _pipes_an_npz(sys.argv[1:]):
            sys.stdout.buffer.write(FAILURE_MARK)
        sys.stdout.flush()
    # Everything is written. Taking NumPy apart and waiting for idle threads would only cost time.
    os._exit(status)
