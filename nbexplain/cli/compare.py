"""nbexplain compare."""

from pathlib import Path
from typing import Any

import click

import nbexplain
from nbexplain.cli import flags
from nbexplain.cli.console import Console
from nbexplain.cli.flags import PATH, problem_source, solving_settings, with_flags, write_result
from nbexplain.cli.usage import command


@with_flags(flags.output, *flags.PROBLEM, flags.wording, flags.form)
@command()
@click.argument("problem", type=PATH)
@click.pass_obj
def compare(console: Console, /, problem: Path, **arguments: Any) -> None:
    with console.progress("solving"):
        comparison = nbexplain.compare(problem_source(problem, arguments, console), **solving_settings(arguments))
    write_result(comparison, arguments, console)
