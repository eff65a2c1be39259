"""The flags that several commands share, and what they override."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from nbexplain.cli.console import deliver, note
from nbexplain.errors import InputError
from nbexplain.formats import FORMATS, format_of

if TYPE_CHECKING:
    from nbexplain.problem.load import Draft
    from nbexplain.problem.problem import Problem
    from nbexplain.results.result import Result

PATH = click.Path(path_type=Path, readable=False)  # our own messages say what is wrong with a file
_SIGN = click.Choice([".", ","])


def _choice(*names: str) -> click.Choice:
    return click.Choice(names, case_sensitive=False)


class Flags:
    """A set of options: a decorator, that later picks its own values out of a command's arguments."""

    def __init__(self, *options: click.Option) -> None:
        self.options = options

    def __call__(self, command: click.Command) -> click.Command:
        command.params += self.options
        return command

    def given(self, arguments: dict[str, Any]) -> dict[str, Any]:
        values = {option.name or "": arguments.get(option.name or "") for option in self.options}
        return {name: value for name, value in values.items() if value is not None and value != ()}


def _option(*names: str, **settings: Any) -> click.Option:
    return click.Option(names, default=None, **settings)


reading = Flags(
    _option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    _option("--encoding", metavar="NAME", help="If not UTF-8, UTF-16 or Windows-1252."),
)
table = Flags(
    _option("--target", metavar="COLUMN", help="The class column of a table."),
    _option("--weight", metavar="COLUMN", help="A column that says how many rows each row stands for."),
    _option("--ignore", metavar="COLUMN", multiple=True, help="A column to leave out."),
    _option("--missing", metavar="TEXT", multiple=True, help="A cell that means unknown."),
    _option("--table-decimal", type=_SIGN, help="The table's decimal sign, where 1,234 is ambiguous."),
)
kinds = Flags(
    _option("--kind", metavar="COLUMN=KIND", multiple=True, help="categorical, gaussian, multinomial or bernoulli."),
)
query = Flags(
    _option("--query", metavar="NAME=VALUE", multiple=True, help="An observed value."),
    _option("--row", type=click.IntRange(1), metavar="N", help="Take the query from this row, counted from 1."),
    _option("--query-from", type=PATH, metavar="TABLE", help="The table that --row reads, if not the problem's own."),
)
conventions = Flags(
    _option("--preset", type=_choice("textbook", "sklearn", "weka", "nltk"), help="A tool's conventions."),
    _option("--alpha", metavar="NUMBER", help="Smoothing: 1 is Laplace."),
    _option("--m", metavar="NUMBER", help="The m of an m-estimate."),
    _option("--p", metavar="NUMBER", help="The p of an m-estimate."),
    _option("--smooth-prior/--no-smooth-prior", help="Smooth the priors too."),
    _option("--priors", type=_choice("counted", "uniform")),
    _option("--variance", type=_choice("sample", "population"), help="Divide by n−1, or by n."),
    _option("--variance-floor", metavar="NUMBER", help="The least variance allowed."),
    _option("--round-parameters", type=int, metavar="N", help="Round mean and deviation before use."),
    _option("--unseen", type=_choice("error", "skip", "count"), help="For a query value not in the data."),
)
wording = Flags(
    _option("--lang", "language", metavar="CODE", help="en, es, or a language of your --templates."),
    _option("--digits", type=int, metavar="N", help="Decimals shown (4)."),
    _option("--decimal-sign", type=_SIGN, help="By default, that of the language."),
    _option("--title"),
    _option("--author"),
    _option("--course"),
    _option("--templates", type=PATH, metavar="DIR", help="Templates and languages that go before ours."),
)
output = Flags(
    _option("-o", "--output", type=PATH, help="Write this file; its ending picks the format."),
    _option("--format", type=_choice(*FORMATS), help="By default, text."),
)
form = Flags(
    _option("--fragment", is_flag=True, help="The body only, for latex, beamer or html."),
    _option("--overlays/--no-overlays", help="Whether a deck's steps appear one by one."),
    _option("--theme", metavar="NAME", help="A beamer theme."),
)


def with_flags(*sets: Flags) -> Callable[[click.Command], click.Command]:
    def decorate(command: click.Command) -> click.Command:
        for flags in sets:
            flags(command)
        return command

    return decorate


def open_draft(path: Path, arguments: dict[str, Any]) -> "Draft":
    from nbexplain.problem.load import Draft

    settings = reading.given(arguments) | table.given(arguments)
    draft = Draft.open(path, settings.get("encoding"), is_table="target" in settings)
    named = (assignment.rpartition("=") for assignment in arguments.get("kind") or ())
    return draft.overridden(settings, conventions.given(arguments)).with_kinds({name: kind for name, _, kind in named})


def open_problem(path: Path, arguments: dict[str, Any]) -> "Problem":
    from nbexplain.problem.load import load
    from nbexplain.problem.rows import load_with_row

    draft, row, source = open_draft(path, arguments), arguments.get("row"), arguments.get("query_from")
    if source and not row:
        raise InputError("--query-from needs --row, to say which row is the query.")
    assignments = arguments.get("query") or ()
    return load_with_row(draft, source, row, assignments) if row else load(draft, assignments=assignments)


def show(result: "Result", arguments: dict[str, Any], inputs: list[Path | None], **options: Any) -> None:
    from nbexplain.results.result import notes_of

    path, chosen = arguments["output"], arguments["format"]
    chosen = format_of(path, chosen) if path and str(path) != "-" else chosen or "text"
    content = result.render(chosen, **wording.given(arguments), **form.given(arguments), **options)
    deliver(content, path, inputs)
    for text in notes_of(result, **wording.given(arguments)):
        note(text)
