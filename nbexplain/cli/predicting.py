"""nbexplain predict."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from nbexplain.cli import flags
from nbexplain.cli.console import deliver, note, progress
from nbexplain.cli.flags import PATH, open_draft, with_flags
from nbexplain.errors import InputError, listing


@with_flags(flags.table, flags.kinds, flags.reading, flags.conventions)
@click.command()
@click.argument("train", type=PATH)
@click.argument("test", type=PATH)
@click.option("-o", "--output", type=PATH, help="Write this file.")
@click.option("--format", type=click.Choice(["csv", "json"]), help="By default csv, unless the file ends in .json.")
@click.option("--test-sheet", metavar="NAME", help="The sheet of TEST; --sheet is that of TRAIN.")
@click.option("--lang", "language", metavar="CODE", help="Of the notes and the accuracy report.")
def predict(train: Path, test: Path, output: Path | None, format: str | None, **arguments: Any) -> None:
    """Give each row of TEST a class and its posteriors.

    TRAIN is a table with --target, or a problem file that has a table. If TEST has the class column too, the accuracy
    and the confusion matrix are reported. To see why row 7 got its class:

    \b
    nbexplain solve TRAIN --target COLUMN --query-from TEST --row 7
    """
    from nbexplain.problem.load import load
    from nbexplain.problem.rows import Queries, read_rows
    from nbexplain.report import predictions
    from nbexplain.report.json_form import as_json
    from nbexplain.report.spreadsheets import as_csv
    from nbexplain.solver import predict as predictor
    from nbexplain.typeset.language import load_language

    if output and format is None and output.suffix.lower() not in ("", ".csv", ".txt", ".json"):
        raise InputError(f"{output}: predictions are written as CSV or JSON. End the name in .csv or .json.")
    with progress("Predicting"):
        draft = open_draft(train, arguments).overridden({"query": {}, "loss": {}}, {})
        problem = load(draft)
        if not problem.model.from_table or problem.evidence:
            raise InputError(
                f"{train}: predict learns from a table, with no given evidence. Use solve for this problem."
            )
        language = load_language(arguments["language"] or problem.wording.language)
        table = read_rows(test, problem, replace(draft.checked().reading, sheet=arguments["test_sheet"]))
        queries, classes = Queries(problem, table), list(problem.model.classes)
        found = predictor.predict(queries)
        matrix = predictions.confusion(queries, found)
        if format == "json" or (format is None and output and output.suffix.lower() == ".json"):
            content = as_json(predictions.prediction_data(classes, found, matrix))
        else:
            content = as_csv(predictions.prediction_rows(classes, found), numbers=True)
    deliver(content if output else content.removeprefix("\ufeff"), output, [train, test])
    for remark in (*problem.notes, *table.notes):
        note(language.word(f"note.{remark.key}", **remark.details))
    for key, rows in [("tied", found.tied), ("undefined", found.winners < 0)]:
        if rows.any():
            note(language.word(f"predict.{key}", rows=listing(rows.nonzero()[0] + 1)))
    if matrix:
        click.echo(predictions.accuracy_report(matrix, language), nl=False, err=output is None)
