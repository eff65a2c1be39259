"""nbexplain solve and nbexplain compare."""

from pathlib import Path
from typing import Any

import click

import nbexplain
from nbexplain.cli import flags
from nbexplain.cli.console import Console
from nbexplain.cli.flags import PATH, settings, show, source, with_flags
from nbexplain.cli.usage import command


@with_flags(flags.output, flags.extent, *flags.PROBLEM, flags.wording, flags.form)
@command()
@click.argument("problem", type=PATH, nargs=-1, required=True)
@click.pass_obj
def solve(console: Console, /, problem: tuple[Path, ...], **arguments: Any) -> None:
    problems = [source(path, arguments, console) for path in problem]
    with console.progress("solving"):
        solution = nbexplain.solve(problems, **settings(arguments))
    show(solution, arguments, console)


@with_flags(flags.output, *flags.PROBLEM, flags.wording, flags.form)
@command()
@click.argument("problem", type=PATH)
@click.pass_obj
def compare(console: Console, /, problem: Path, **arguments: Any) -> None:
    with console.progress("solving"):
        comparison = nbexplain.compare(source(problem, arguments, console), **settings(arguments))
    show(comparison, arguments, console)
