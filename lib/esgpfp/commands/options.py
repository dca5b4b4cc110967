"""A command made from a Python function. Its help is the function's docstring, and its settings' own."""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from esgpfp.runtime.columns import Columns
from esgpfp.runtime.errors import UsageError
from esgpfp.settings import FilePath, Settings, dashed

if TYPE_CHECKING:
    from Bio.SeqRecord import SeqRecord

    from esgpfp.core.reference import Reference
    from esgpfp.formats.results import Results

type ReferenceLike = Reference | FilePath
type ResultsLike = Results | FilePath
type Sequences = FilePath | Mapping[str, str] | Iterable[SeqRecord]

# The arguments that may be another program's table.
_TABLES = (
    *("annotations", "later", "truth", "known", "predictions", "add_terms", "hits"),
    *("genes", "groups", "taxa", "domains", "ia"),
)


def file(*flags: str, metavar: str = "FILE", **more: Any) -> click.Option:
    """An option whose help is the docstring's line on the argument of that name."""
    return click.Option(flags, metavar=metavar, **more)


def output(metavar: str, **more: Any) -> click.Option:
    return file("-o", "--output", metavar=metavar, required="default" not in more, **more)


def reference(*, required: bool = True) -> click.Option:
    return file("-r", "--reference", metavar="REF", required=required)


def columns() -> click.Option:
    """For a command that reads other programs' tables."""
    text = "Name a table's columns, as in mine.tsv:protein=1,term=3,score=none. May be repeated."
    return click.Option(["--columns"], metavar="FILE:ROLE=COLUMN,...", multiple=True, help=text)


def _with_columns(given: dict[str, Any], texts: Iterable[str]) -> dict[str, Any]:
    """Each table that --columns names takes the place of its path."""
    for table in map(Columns.parse, texts):

        def replaced(value: Any, table: Columns = table) -> Any:
            if isinstance(value, tuple):
                return tuple(map(replaced, value))
            is_it = isinstance(value, str | Columns) and Path(value) == Path(table)
            return Columns(value, **getattr(value, "roles", {}) | table.roles) if is_it else value

        changed = {name: replaced(value) if name in _TABLES else value for name, value in given.items()}
        if changed == given:
            raise UsageError(f"--columns names {table}, which is not a table of this command; spell both the same")
        given = changed
    return given


def plot_format(path: FilePath) -> str:
    if (kind := Path(path).suffix.lower().removeprefix(".")) not in ("pdf", "png"):
        raise UsageError("the name after --plot must end in .pdf or .png")
    return kind


def command(
    function: Callable[..., Any], *params: click.Parameter, run: Callable[..., Any] | None = None, **groups: Any
) -> click.Command:
    """`groups` are the settings classes, by their argument. `run` stands in for the function, if it is given."""
    summary, _, arguments = inspect.cleandoc(function.__doc__ or "").partition("\n\nArgs:")
    described = dict(re.findall(r"^    (\w+): (.*)", arguments, re.MULTILINE))
    for param in params:
        if isinstance(param, click.Option):
            param.help = param.help or described[str(param.name)]

    def call(**given: Any) -> None:
        given = _with_columns(given, given.pop("columns", ()))
        for argument, group in groups.items():
            given[argument] = group(**{name: given.pop(name) for name, _ in group.options()})
        if isinstance(result := (run or function)(**given), str):
            click.echo(result)

    generated = [own for group in groups.values() for own in _options_of(group)]
    return click.Command(function.__name__, callback=call, params=[*params, *generated], help=summary)


def _options_of(group: type[Settings]) -> Iterator[click.Option]:
    for name, declared in group.options():
        flag, kind = declared.repeats or dashed(name), declared.kind
        more: dict[str, Any] = {"default": getattr(group, name)} if hasattr(group, name) else {"required": True}
        if name == "memory":
            more |= {"envvar": "GALAXY_MEMORY_MB", "show_envvar": True}
        if kind is bool:
            both = name in ("train", "roots", "neighbors")
            yield click.Option(
                [f"--{flag}/--no-{flag}" if both else f"--{flag}"], is_flag=True, help=declared.help, **more
            )
        else:
            more |= {"metavar": declared.metavar, "multiple": bool(declared.repeats)}
            text = declared.help + " May be repeated." * bool(declared.repeats)
            values = kind if isinstance(kind, type) else click.Choice(kind)
            yield click.Option([f"--{flag}", name], type=values, help=text, **more)
