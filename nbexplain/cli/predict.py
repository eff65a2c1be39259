"""nbexplain predict."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from nbexplain.base.errors import Note, Phrase, join_names, require
from nbexplain.base.formats import refuse_input_file
from nbexplain.cli import flags
from nbexplain.cli.console import Console, deliver
from nbexplain.cli.flags import PATH, problem_source, settings, with_flags
from nbexplain.cli.usage import command


@with_flags(flags.table, flags.kinds, flags.reading, flags.conventions, flags.language)
@command()
@click.argument("train", type=PATH)
@click.argument("test", type=PATH)
@click.option("-o", "--output", type=PATH)
@click.option("--format", type=click.Choice(["csv", "json"]))
@click.option("--test-sheet", metavar="NAME")
@click.pass_obj
def predict(
    console: Console, /, train: Path, test: Path, output: Path | None, format: str | None, **arguments: Any
) -> None:
    from nbexplain.api.opening import open_problem
    from nbexplain.problem.load import load
    from nbexplain.problem.rows import QueryRows, read_rows
    from nbexplain.report import predictions
    from nbexplain.report.json_form import as_json
    from nbexplain.solver import predict as predictor
    from nbexplain.solver.confusion import confusion
    from nbexplain.typeset.csv_output import as_csv
    from nbexplain.typeset.language import load_language

    ending = output.suffix.lower() if output else ""
    source = problem_source(train, arguments, console)
    require(format or ending in ("", ".csv", ".txt", ".json"), str(output), "predict_ending")
    with console.progress("predicting"):
        assignment = open_problem(source, **settings(arguments)).draft
        require(assignment.top is None, str(train), "predict_source")
        draft = assignment.problems[0].without("query")
        problem = load(draft).without_identifiers()
        require(problem.model.from_table and not problem.evidence, str(train), "predict_source")
        language = load_language(arguments["language"] or console.phrases.code, flags=True)
        table = read_rows(test, problem, replace(draft.checked().reading, sheet=arguments["test_sheet"]))
        queries = QueryRows(problem, table).checked()
        predicted = predictor.predict(queries)
        matrix = confusion(queries, predicted)
        if format == "json" or (format is None and ending == ".json"):
            content = as_json(predictions.prediction_data(problem, predicted, matrix))
        else:
            content = as_csv(predictions.prediction_rows(problem, predicted), numbers=True)
    if output:
        refuse_input_file(output)
    deliver(content if output else content.removeprefix("\ufeff"), output, [*problem.inputs, test])
    console.notes([*problem.notes, *table.notes])
    for key, rows in [("tied", predicted.tied), ("undefined", predicted.winners < 0)]:
        if rows.any():
            console.note(Phrase(f"predict.{key}", rows=join_names(rows.nonzero()[0] + 1)))
    if predicted.decision_tied.any():
        console.note(Note("decisions_tied", rows=join_names(predicted.decision_tied.nonzero()[0] + 1)))
    if matrix:
        click.echo(predictions.accuracy_report(matrix, language), nl=False, err=output is None)
