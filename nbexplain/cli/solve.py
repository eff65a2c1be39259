"""nbexplain solve."""

from pathlib import Path
from typing import Any

import click

import nbexplain
from nbexplain.cli import flags
from nbexplain.cli.console import Console
from nbexplain.cli.flags import PATH, problem_source, solving_settings, with_flags, write_result
from nbexplain.cli.usage import command


@with_flags(flags.output, flags.extent, *flags.PROBLEM, flags.wording, flags.form)
@command()
@click.argument("problem", type=PATH, nargs=-1, required=True)
@click.pass_obj
def solve(console: Console, /, problem: tuple[Path, ...], **arguments: Any) -> None:
    problems = [problem_source(path, arguments, console) for path in problem]
    with console.progress("solving"):
        solution = nbexplain.solve(problems, **solving_settings(arguments))
    write_result(solution, arguments, console)
