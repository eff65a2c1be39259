"""nbexplain grade."""

from pathlib import Path
from typing import Any

import click

import nbexplain
from nbexplain.base.errors import Note, require
from nbexplain.cli import flags
from nbexplain.cli.console import Console
from nbexplain.cli.flags import PATH, problem_source, settings, with_flags
from nbexplain.cli.usage import command


@with_flags(flags.reading, flags.conventions, flags.wording)
@command()
@click.argument("problem", type=PATH)
@click.argument("responses", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="DIR")
@click.option("--id", "id_column", metavar="COLUMN")
@click.option("--variant", "variant_column", metavar="COLUMN")
@click.option("--column", metavar="HEADING=STEP", multiple=True)
@click.option("--skip-missing", is_flag=True)
@click.option("--out-of", metavar="NUMBER")
@click.option("--semicolons", is_flag=True)
@click.option("--pdf", is_flag=True)
@click.pass_obj
def grade(console: Console, /, problem: Path, responses: Path, output: Path, **arguments: Any) -> None:
    from nbexplain.api.grades_folder import REVIEW

    columns = {}
    for text in arguments["column"]:
        heading, equals, step = text.rpartition("=")
        require(equals, "--column", "no_equals", text=text)
        columns[heading] = step
    grades = nbexplain.grade(
        problem_source(problem, {}, console),
        responses,
        id_column=arguments["id_column"],
        variant_column=arguments["variant_column"],
        columns=columns,
        skip_missing=arguments["skip_missing"],
        out_of=arguments["out_of"],
        flags=True,
        **settings(arguments, flags.reading, flags.conventions, flags.wording),
    )
    with console.progress("grading", 2 * len(grades)) as advance:
        grades.save(output, semicolons=arguments["semicolons"], pdf=arguments["pdf"], advance=advance)
    console.notes(grades.all_notes())
    console.note(
        Note("graded", scripts=len(grades.gradebook.scripts), path=str(output / REVIEW), items=grades.to_review)
    )
