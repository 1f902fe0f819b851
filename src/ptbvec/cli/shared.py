"""Options that several commands have, and the rules for where their input comes from."""

import os
import stat
import sys
from collections.abc import Callable, Sequence
from typing import Any
lazy import threading

import click
from click.core import ParameterSource

from ptbvec.cli.output import say
from ptbvec.cli.progress import progress_bars
from ptbvec.errors import FileError
from ptbvec.files import STANDARD_STREAM
from ptbvec.options import Option
from ptbvec.recipes import BY_SIZE, NEIGHBOURS, RECIPES
lazy from ptbvec.cache import ptb_vectors
lazy from ptbvec.results.loading import load
lazy from ptbvec.results.matrix import Matrix
lazy from ptbvec.results.vectors import Vectors

type Decorator[Command: Callable[..., Any]] = Callable[[Command], Command]

# Lets the shell complete names. Whether the file is there is for the library to say.
FILE = click.Path(allow_dash=True, readable=False)
DEFAULT_FILES = {"cooccur": "cooccur.npz", "ppmi": "ppmi.npz", "vectors": "vectors.npz"}
VECTORS_VARIABLE = "PTBVEC_VECTORS"
_PATIENCE_SECONDS = 2


def combined(*decorators: Decorator) -> Decorator:
    def decorate[Command: Callable[..., Any]](command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def library_options(*groups: Sequence[Option], show_defaults: bool = True) -> Decorator:
    """Click options for the library's. One that isn't typed arrives as None, so no default is written twice."""
    return combined(*(_as_click(option, show_defaults) for group in groups for option in group))


def _as_click(option: Option, show_defaults: bool) -> Decorator:
    kinds: dict[type, dict[str, Any]] = {
        bool: {"is_flag": True},
        list: {"multiple": True},
        object: {"type": FILE},
        str: {"type": click.Choice(option.choices, case_sensitive=False) if option.choices else str},
    }
    details = kinds.get(option.kind, {"type": option.kind})
    if option.kind in (str, object) and not option.choices:
        details |= {"multiple": True, "callback": _only_one}
    help = option.help + (_defaults(option) if show_defaults else "")
    return click.option(option.flag, metavar=option.metavar, help=help, **details)


def _only_one(context: click.Context, option: click.Parameter, values: Sequence[str]) -> str | None:
    """Whoever names two columns or two lists wants both, and would not notice that the last had won."""
    if len(set(values)) > 1:
        raise click.UsageError(f"{option.opts[0]} can be given only once")
    return values[0] if values else None


def _defaults(option: Option) -> str:
    values = {recipe: defaults.get(option.name) for recipe, defaults in RECIPES.items()}
    if len(set(values.values())) > 1:
        return f"  [{', '.join(f'{recipe}: ' + ('none' if v is None else str(v)) for recipe, v in values.items())}]"
    value = values.popitem()[1]
    return f"  [default: {value}]" if value and (option.kind in (int, float) or value == BY_SIZE) else ""


def output_option(default: str | None = None) -> Decorator:
    details: dict[str, Any] = {"default": default, "show_default": True} if default else {"required": True}
    return click.option("-o", "--output", type=FILE, metavar="FILE", help="Where to write; - is stdout.", **details)


def count_option(help: str, default: int = NEIGHBOURS) -> Decorator:
    return click.option("-n", type=click.IntRange(1), metavar="N", default=default, show_default=True, help=help)


vectors_option = click.option(
    "-v",
    "--vectors",
    type=FILE,
    metavar="FILE",
    help=f"By default ${VECTORS_VARIABLE}, else ./{DEFAULT_FILES['vectors']}, else the Penn Treebank's.",
)
reporting_options = combined(
    click.option("--progress", is_flag=True, help="Show progress bars even if stderr is not a terminal."),
    click.option("-q", "--quiet", is_flag=True, help="Show no bars and no summary."),
)


def refuse_typed(*names: str, because: str) -> None:
    """For options that would do nothing beside the rest of the command line."""
    context = click.get_current_context()
    for option in context.command.params:
        if option.name in names and context.get_parameter_source(option.name) is not ParameterSource.DEFAULT:
            raise click.UsageError(f"{option.opts[-1]} {because}")


def refuse_vector_files(arguments: Sequence[str]) -> None:
    for argument in arguments:
        if argument.endswith(".npz") and os.path.isfile(argument):
            raise click.UsageError(f"to use the vectors in {argument}, give -v {argument}")


def vectors_path(typed: str | None) -> str | None:
    """What -v means, typed or not. None stands for the Penn Treebank's vectors."""
    if typed is not None:
        return typed
    default = DEFAULT_FILES["vectors"]
    return os.environ.get(VECTORS_VARIABLE) or (default if os.path.lexists(default) else None)


def open_vectors(typed: str | None) -> Vectors | Matrix:
    if (path := vectors_path(typed)) is not None:
        return load(path)
    say(
        f"no {DEFAULT_FILES['vectors']} here, so these are the Penn Treebank's vectors; make your own with ptbvec build"
    )
    with progress_bars() as progress:
        return ptb_vectors(progress)


def stage_input(default: str | None, maker: str, output: str | None = None) -> str:
    """For a stage with no argument. Piped data never loses to a stale file."""
    if has_piped_data(default):
        return STANDARD_STREAM
    if default is None:
        raise click.UsageError("give a CORPUS, or pipe one in")
    # In mid-pipeline, an empty pipe means that the command before failed.
    if output == STANDARD_STREAM and stat.S_ISFIFO(_stdin_mode()):
        raise FileError(f"standard input is empty; to read {default} instead, name it")
    if not os.path.exists(default):
        raise FileError(f"there is no {default} here; name an input, or make it with: {maker}")
    return default


def _stdin_mode() -> int:
    try:
        return os.fstat(sys.stdin.fileno()).st_mode
    except OSError:
        return 0


def has_piped_data(default: str | None = None) -> bool:
    mode = _stdin_mode()
    if not (stat.S_ISREG(mode) or stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)):
        return False
    otherwise = f"; to read {default} instead, name it" if default else ""
    notice = threading.Timer(_PATIENCE_SECONDS, say, [f"waiting for data on standard input{otherwise}"])
    notice.start()
    try:
        return bool(sys.stdin.buffer.peek(1))  # type: ignore[union-attr]
    finally:
        notice.cancel()


def refuse_terminal(output: str) -> None:
    """For a command that writes bytes that are not text."""
    if output == STANDARD_STREAM and sys.stdout.isatty():
        raise click.UsageError("-o - would write binary data to the terminal; redirect it or pipe it")
