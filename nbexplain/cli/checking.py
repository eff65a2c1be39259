"""nbexplain check and nbexplain grade."""

from pathlib import Path
from typing import Any

import click

from nbexplain.cli import flags
from nbexplain.cli.console import deliver, note, progress
from nbexplain.cli.flags import PATH, open_problem, show, with_flags
from nbexplain.errors import listing


@with_flags(
    flags.output, flags.table, flags.kinds, flags.query, flags.reading, flags.conventions, flags.wording, flags.form
)
@click.command()
@click.argument("problem", type=PATH)
@click.argument("answers", type=PATH, required=False)
@click.option("--answer", metavar="STEP=TYPED", multiple=True, help="An answer, such as score.Sí=0,0141.")
@click.option("--template", is_flag=True, help="Print a blank answer sheet.")
def check(problem: Path, answers: Path | None, answer: tuple[str, ...], template: bool, **arguments: Any) -> None:
    """Mark one student's answers.

    ANSWERS is a TOML file of step names and what was typed. The exit status is 1 if any answer is not correct.
    """
    from nbexplain.marking.scheme import answerable
    from nbexplain.marks import Marks, answer_template
    from nbexplain.problem.query import split_assignment
    from nbexplain.report.options import Options
    from nbexplain.solver.solve import solve
    from nbexplain.toml_file import read_toml

    sheet = solve(open_problem(problem, arguments))
    if template:
        deliver(
            answer_template(Options(**flags.wording.given(arguments)).narrator(sheet)),
            arguments["output"],
            [problem, answers],
        )
        return
    typed = dict(split_assignment(text, lambda name: answerable(sheet, name), "--answer") for text in answer)
    layers = [(str(answers), read_toml(answers, arguments["encoding"]))] if answers else []
    marks = Marks(sheet, [*layers, ("--answer", typed)])
    show(marks, arguments, [problem, answers])
    click.get_current_context().exit(int(any(mark.verdict != "correct" for mark in marks.answers.values())))


@with_flags(flags.reading, flags.conventions, flags.wording)
@click.command()
@click.argument("problem", type=PATH)
@click.argument("responses", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="DIR", help="The folder for the results.")
@click.option("--id", "id_column", metavar="COLUMN", help="The column that identifies students.")
@click.option("--semicolons", is_flag=True, help="Write CSV as a Spanish Excel expects it, with decimal commas.")
def grade(
    problem: Path, responses: Path, output: Path, id_column: str | None, semicolons: bool, **arguments: Any
) -> None:
    """Mark a whole class.

    PROBLEM is a problem file, or the folder of an exam. RESPONSES has a row per student; --sheet and --encoding are
    about it. Fill in DIR/review.csv and run again to settle the doubtful answers.
    """
    from nbexplain.exams.folder import variant_files
    from nbexplain.marking import grading
    from nbexplain.marking.marker import Marker
    from nbexplain.marking.responses import read_responses
    from nbexplain.marking.review import read_decisions
    from nbexplain.marking.scheme import read_scheme
    from nbexplain.report.options import Options
    from nbexplain.results import grades as gradebook
    from nbexplain.solver.solve import solve
    from nbexplain.tables.read import Reading

    gradebook.check_folder(output, responses)
    paths = variant_files(problem) if problem.is_dir() else {"": problem}
    sheets = {id: solve(open_problem(path, flags.conventions.given(arguments))) for id, path in paths.items()}
    markers = {id: Marker(sheet, read_scheme(sheet)) for id, sheet in sheets.items()}
    found = read_responses(responses, markers, id_column, Reading(**flags.reading.given(arguments)))
    decisions = read_decisions(output / gradebook.REVIEW)
    with progress("Grading", 2 * len(found.rows)) as advance:
        book = grading.grade(found, markers, decisions, advance)
        gradebook.write_gradebook(book, markers, output, Options(**flags.wording.given(arguments)), semicolons, advance)
    if book.unused_columns:
        note(f"These columns map to no step, and were not marked: {listing(book.unused_columns, 50)}")
    if book.orphans:
        note(f"{len(book.orphans)} decisions in {gradebook.REVIEW} match no answer. They are kept, and not applied.")
    note(
        f"Graded: {len(book.scripts)}. To review in {output / gradebook.REVIEW}: {sum(i.is_open for i in book.items)}."
    )
