"""nbexplain practice."""

from pathlib import Path
from typing import Any

import click

import nbexplain
from nbexplain.cli import flags
from nbexplain.cli.console import Console, deliver, is_file
from nbexplain.cli.flags import PATH, problem_source, settings, with_flags
from nbexplain.cli.usage import command


@with_flags(*flags.PROBLEM, flags.wording)
@command()
@click.argument("problem", type=PATH, nargs=-1, required=True)
@click.option("-o", "--output", type=PATH, required=True, metavar="FILE")
@click.option("--variants", type=click.IntRange(1), default=10, metavar="N")
@click.option("--seed", type=int, default=0)
@click.option("--detail", type=click.Choice(["brief", "full"], case_sensitive=False))
@click.pass_obj
def practice(
    console: Console, /, problem: tuple[Path, ...], output: Path, variants: int, seed: int, **arguments: Any
) -> None:
    from nbexplain.api.practice import format_for

    problems = [problem_source(path, arguments, console) for path in problem]
    if is_file(output):
        format_for(output)  # before the search, which takes a while
    options = settings(arguments, *flags.PROBLEM, flags.wording) | {"detail": arguments["detail"], "flags": True}
    with console.progress("searching", variants - 1) as advance:
        page = nbexplain.practice(problems, variants=variants, seed=seed, advance=advance, **options)
    with console.progress("writing"):
        if is_file(output):
            page.save(output)
        else:
            deliver(page.render())
    console.notes(page.all_notes())
