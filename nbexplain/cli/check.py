"""nbexplain check."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from nbexplain.base import files
from nbexplain.base.errors import InputError, input_error
from nbexplain.base.phrases import flattened
from nbexplain.base.toml_file import read_toml
from nbexplain.cli import flags
from nbexplain.cli.console import Console, deliver, is_file
from nbexplain.cli.flags import PATH, problem_source, solving_settings, with_flags, write_result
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
    from nbexplain.questions import QUESTION_TYPES
    from nbexplain.report.context import ReportContext
    from nbexplain.report.options import ReportOptions
    from nbexplain.solver.workbook import work

    opened = open_problem(problem_source(problem, arguments, console), **solving_settings(arguments))
    workbook = work(opened.load(), QUESTION_TYPES)
    inputs = [answers] if answers else []
    if template:
        options = ReportOptions(**flags.wording.given(arguments))
        _refuse_filled_sheet(arguments["output"])
        sheet = answer_template(ReportContext(workbook, options))
        deliver(sheet, arguments["output"], [*workbook.inputs, *inputs, *options.inputs])
        return
    sheets = {path: read_toml(path, arguments["encoding"]) for path in inputs}
    typed = dict(split_assignment(text, workbook.find, "--answer") for text in answer)
    layers = [(files.file_place(path), sheet.content) for path, sheet in sheets.items()]
    marks = Marks(workbook, [*layers, ("--answer", typed)], inputs)
    write_result(marks, arguments, console)
    console.notes(note for sheet in sheets.values() for note in sheet.notes)
    all_correct = all(mark.verdict == "correct" for mark in marks.answers.values())
    click.get_current_context().exit(0 if all_correct else 1)


def _refuse_filled_sheet(output: Path | None) -> None:
    """Refuse to write a blank answer sheet over any file but another blank one."""
    if output and is_file(output) and output.is_file():
        with suppress(InputError):
            answers = {str(typed) for _, typed in flattened(read_toml(output).content)}
            if answers == {""} or not output.stat().st_size:
                return
        raise input_error(str(output), "filled_sheet")
