"""nbexplain exam."""

from pathlib import Path
from typing import Any

import click

from nbexplain.cli import flags
from nbexplain.cli.console import note, progress
from nbexplain.cli.flags import PATH, open_draft, with_flags


@with_flags(flags.table, flags.kinds, flags.reading, flags.conventions, flags.wording)
@click.command()
@click.argument("problem", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="DIR", help="The folder for the exam.")
@click.option("--variants", type=click.IntRange(1), default=10, show_default=True, metavar="N")
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same exam.")
@click.option("--query", metavar="NAME=VALUE", multiple=True, help="An observed value of the problem.")
@click.option("--force", is_flag=True, help="Replace an exam that is in the folder.")
@click.option("--pdf/--no-pdf", default=True, help="Whether to compile paper.pdf and key.pdf.")
def exam(problem: Path, output: Path, variants: int, seed: int, force: bool, pdf: bool, **arguments: Any) -> None:
    """Make fair variants of a problem, with a paper, a key and a Moodle quiz."""
    from nbexplain.exams.search import make_exam
    from nbexplain.report.options import Options
    from nbexplain.results import exam as exambook

    exambook.check_folder(output, force=force)
    wording = flags.wording.given(arguments)
    options = Options(templates=wording.pop("templates", None))
    draft = open_draft(problem, arguments).overridden(wording, {})  # the variants keep the wording, for `grade`
    with progress("Searching", variants) as advance:
        found = make_exam(draft, arguments["query"], variants, seed, advance)
    with progress("Writing", 3 + 2 * pdf) as advance:
        notes = exambook.write_exam(found, output, options, pdf=pdf, advance=advance)
    for text in notes:
        note(text)
