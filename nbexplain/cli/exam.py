"""nbexplain exam."""

from pathlib import Path
from typing import Any

import click

import nbexplain
from nbexplain.cli import flags
from nbexplain.cli.console import Console
from nbexplain.cli.flags import PATH, problem_source, settings, with_flags
from nbexplain.cli.usage import command


@with_flags(*flags.PROBLEM, flags.wording)
@command()
@click.argument("problem", type=PATH, nargs=-1, required=True)
@click.option("-o", "--output", type=PATH, required=True, metavar="DIR")
@click.option("--variants", type=click.IntRange(1), default=10, metavar="N")
@click.option("--seed", type=int, default=0)
@click.option("--force", is_flag=True)
@click.option("--pdf/--no-pdf", default=True)
@click.option("--docx", is_flag=True)
@click.pass_obj
def exam(
    console: Console,
    /,
    problem: tuple[Path, ...],
    output: Path,
    variants: int,
    seed: int,
    force: bool,
    pdf: bool,
    docx: bool,
    **arguments: Any,
) -> None:
    from nbexplain.api.exam import check_folder

    problems = [problem_source(path, arguments, console) for path in problem]
    check_folder(output, force=force)  # before the search, which takes a while
    options = settings(arguments, *flags.PROBLEM, flags.wording)
    with console.progress("searching", variants) as advance:
        result = nbexplain.exam(problems, variants=variants, seed=seed, advance=advance, flags=True, **options)
    with console.progress("writing", 4 if pdf else 2) as advance:
        result.save(output, force=force, pdf=pdf, docx=docx, advance=advance)
    console.notes(result.all_notes())
