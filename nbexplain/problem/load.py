"""From a draft to a Problem: its model, its conventions and its query."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from nbexplain.base.errors import Note, Phrase, Place, fault, require, unknown_name
from nbexplain.base.toml_file import as_key
from nbexplain.exact.closed import rational
from nbexplain.exact.expr import Expr
from nbexplain.problem.conventions import read_conventions
from nbexplain.problem.counting import ColumnRoles, count
from nbexplain.problem.counts import exact_array
from nbexplain.problem.draft import Draft, ProblemFile
from nbexplain.problem.features import Feature, read_features
from nbexplain.problem.problem import EvaluationRequest, Model, Problem, TableSource
from nbexplain.problem.query import assigned, left_out, query_names, read_query, relevant
from nbexplain.problem.schema import stated_number, table_of
from nbexplain.problem.stated import StatedClass, read_classes, read_statements
from nbexplain.problem.unknowns import read_unknowns, with_formulas
from nbexplain.tables.cells import unknown_cells
from nbexplain.tables.labels import Labels, fold, tidy

_EVALUATIONS: dict[str, Literal["training", "leave-one-out"]] = {
    "training": "training",
    "leave-one-out": "leave-one-out",
}
_TABLE_KEYS = ("data", "table", "sheet", "encoding", "table_decimal")


class LoadedData(NamedTuple):
    """What a draft's data and classes come to, whatever its query."""

    target: str
    model: Model
    notes: tuple[Note, ...]


def load(
    draft: Draft,
    query: Mapping[str, Any] | None = None,
    assignments: Sequence[str] = (),
    known: LoadedData | None = None,
) -> Problem:
    """`query` and then the NAME=VALUE `assignments` override the file's own query."""
    draft = draft.with_table()
    file, source = draft.checked(), draft.source
    unknowns = read_unknowns(file.unknowns, source)
    conventions = read_conventions(file.conventions, (source, "[conventions]"), unknowns)
    require(file.evidence is None or rational(file.evidence) > 0, source, "evidence_range")
    target, model, notes = known or read_known(draft)
    layers = [file.query, query or {}, assigned(assignments, model.features)]
    missing = unknown_cells(file.missing)
    asked = read_query(layers, model, missing, (source, "[query]"), unknowns)
    training = None if draft.table is None else TableSource(draft.table, file.weight, is_used=bool(file.evaluate))
    evaluation, read = _evaluation(draft, training, model)
    return Problem(
        source,
        target,
        model,
        asked,
        conventions,
        evidence=file.evidence,
        loss=_loss(with_formulas(file.loss, unknowns, (source, "loss")), model.classes, source),
        wording=file.wording,
        notes=(
            *draft.notes,
            *relevant(notes, model.features, asked or model.features),
            *left_out(layers, model, notes),
        ),
        missing=missing,
        marking=file.marking,
        inputs=(*draft.inputs, *read),
        unknowns=unknowns,
        training=training,
        evaluation=evaluation,
    )


def _evaluation(
    draft: Draft, training: TableSource | None, model: Model
) -> tuple[EvaluationRequest | None, tuple[Path, ...]]:
    """And the file that it was read from, if any."""
    file, place = draft.checked(), (draft.source, "evaluate")
    if file.evaluate is None:
        return None, ()
    if isinstance(file.evaluate, str):
        way = _EVALUATIONS.get(re.sub(r"[ _]", "-", fold(file.evaluate)))
        if way is None:
            raise unknown_name(place, "choice", file.evaluate, _EVALUATIONS, Phrase("advice.test_table"))
        require(training, place, "evaluate_needs_table", way=way)
        return EvaluationRequest(way, training), ()
    keys = table_of(file.evaluate, place)
    for key in keys:
        if fold(key) not in _TABLE_KEYS:
            raise unknown_name(place, "key", key, _TABLE_KEYS)
    own = Draft(place, {**keys, "target": file.target or "C"}, draft.folder).with_table(query_names(model.features))
    if own.table is None:
        raise fault(place, "evaluate_no_table")
    require(len(own.table), own.table.source, "evaluate_no_rows")
    table = replace(own.table, points_may_group=own.table.points_may_group or model.decimal_comma)
    return EvaluationRequest("test", TableSource(table, file.weight, is_used=True)), own.inputs


def read_known(draft: Draft) -> LoadedData:
    """Of a draft whose table, if it has one, has been read."""
    file, source, table = draft.checked(), draft.source, draft.table
    classes = with_formulas(file.classes, read_unknowns(file.unknowns, source), (source, "classes"))
    described, stated = read_features(file.features, source), read_classes(classes, source)
    if table is None:
        require(stated, source, "no_data")
        require(file.weight is None, source, "weight_without_table")
        require(not any(feature.joint for feature in described.values()), source, "joint_without_table")
        return _stated_model(file, stated, described, source)
    require(file.target, source, "no_target")
    target = table.column(file.target or "").name
    counts = count(table.without(file.ignore), ColumnRoles(target, described, file.weight, unknown_cells(file.missing)))
    priors = {}
    for typed, given in stated.items():
        place, label = (source, f"[classes.{as_key(typed)}]"), counts.classes.find(typed)
        if label is None:
            raise unknown_name(place, "class", typed, counts.classes)
        require(given == StatedClass(given.prior), place, "prior_alone")
        if given.prior is not None:
            priors[label] = given.prior
    return LoadedData(target, Model.counted(counts, priors), counts.notes)


def _stated_model(
    file: ProblemFile, stated: dict[str, StatedClass], described: dict[str, Feature], source: Place
) -> LoadedData:
    target = tidy(file.target or "C")
    own = next((name for name in described if fold(name) == fold(target)), None)
    classes = Labels(stated, case_sensitive=own is not None and described[own].case_sensitive)
    require(len(classes) == len(stated), source, "classes_alike", target=as_key(target))
    found = read_statements(stated, {name: feature for name, feature in described.items() if name != own}, source)
    sizes = [given.count for given in stated.values()]
    priors = {label: given.prior for label, given in zip(classes, stated.values(), strict=True) if given.prior}
    model = Model(classes, None if None in sizes else exact_array(sizes), found.features, {**found.statements}, priors)
    return LoadedData(target, model, tuple(found.notes))


def _loss(data: Mapping[str, Any], classes: Labels, source: Place) -> dict[str, list[Expr]]:
    loss = {}
    for decision, table in table_of(data, source).items():
        place, costs = (source, f"[loss.{as_key(decision)}]"), {}
        for typed, cost in table_of(table, place).items():
            if (label := classes.find(typed)) is None:
                raise unknown_name(place, "class", typed, classes)
            require(label not in costs, place, "set_twice", key=typed)
            costs[label] = stated_number(cost, (place, typed))
        for label in classes:
            require(label in costs, place, "no_cost", label=label, key=as_key(label))
        loss[tidy(decision)] = [costs[label] for label in classes]
    return loss
