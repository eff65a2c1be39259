"""nbexplain check and nbexplain grade."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

import nbexplain
from nbexplain.base import files
from nbexplain.base.errors import InputError, Note, fault, require
from nbexplain.base.phrases import flattened
from nbexplain.base.toml_file import read_toml
from nbexplain.cli import flags
from nbexplain.cli.console import Console, deliver, is_file
from nbexplain.cli.flags import PATH, settings, show, source, with_flags
from nbexplain.cli.usage import command


@with_flags(flags.output, *flags.PROBLEM, flags.wording, flags.form)
@command()
@click.argument("problem", type=PATH)
@click.argument("answers", type=PATH, required=False)
@click.option("--answer", metavar="STEP=TYPED", multiple=True)
@click.option("--template", is_flag=True)
@click.pass_obj
def check(
    console: Console, /, problem: Path, answers: Path | None, answer: tuple[str, ...], template: bool, **arguments: Any
) -> None:
    from nbexplain.api.marks import Marks, answer_template
    from nbexplain.api.opening import open_problem
    from nbexplain.problem.query import split_assignment
    from nbexplain.report.context import ReportContext
    from nbexplain.report.options import ReportOptions
    from nbexplain.solver.workbook import work

    workbook = work(open_problem(source(problem, arguments, console), **settings(arguments)).load())
    inputs = [answers] if answers else []
    if template:
        options = ReportOptions(**flags.wording.given(arguments))
        _keep_answers(arguments["output"])
        deliver(
            answer_template(ReportContext(workbook, options)),
            arguments["output"],
            [*workbook.inputs, *inputs, *options.inputs],
        )
        return
    sheets = {path: read_toml(path, arguments["encoding"]) for path in inputs}
    typed = dict(split_assignment(text, workbook.find, "--answer") for text in answer)
    layers = [(files.name_of(path), sheet.content) for path, sheet in sheets.items()]
    marks = Marks(workbook, [*layers, ("--answer", typed)], inputs)
    show(marks, arguments, console)
    console.notes(note for sheet in sheets.values() for note in sheet.notes)
    click.get_current_context().exit(int(any(mark.verdict != "correct" for mark in marks.answers.values())))


def _keep_answers(output: Path | None) -> None:
    """A blank sheet replaces only a blank sheet."""
    if output and is_file(output) and output.is_file():
        with suppress(InputError):
            answers = {str(typed) for _, typed in flattened(read_toml(output).content)}
            if answers == {""} or not output.stat().st_size:
                return
        raise fault(str(output), "filled_sheet")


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

    for text in arguments["column"]:
        require("=" in text, "--column", "no_equals", text=text)
    grades = nbexplain.grade(
        source(problem, {}, console),
        responses,
        id_column=arguments["id_column"],
        variant_column=arguments["variant_column"],
        columns={heading: step for heading, _, step in (text.rpartition("=") for text in arguments["column"])},
        skip_missing=arguments["skip_missing"],
        out_of=arguments["out_of"],
        flags=True,
        **settings(arguments, flags.reading, flags.conventions, flags.wording),
    )
    with console.progress("grading", 2 * len(grades)) as advance:
        grades.save(output, semicolons=arguments["semicolons"], pdf=arguments["pdf"], advance=advance)
    console.notes(grades._notes())
    console.note(Note("graded", scripts=len(grades._book.scripts), path=str(output / REVIEW), items=grades.to_review))
