"""The plain problem that is drawn in place of one with unknowns or joint features, and what is then put back.

Samplers know only separate columns and numbers. So a joint feature's columns are drawn apart, an unknown is given a
value, and each variant gets back whatever the original wrote with it.
"""

import csv
import io
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from nbexplain.base.errors import InputError
from nbexplain.exact.closed import rational
from nbexplain.exact.decimals import as_text
from nbexplain.exact.expr import Expr, number
from nbexplain.exact.unknown import TRIALS, substituted, trial_points
from nbexplain.problem.draft import Draft
from nbexplain.problem.parts import load_exercise
from nbexplain.problem.problem import Problem
from nbexplain.problem.schema import table_of
from nbexplain.problem.unknowns import with_formulas
from nbexplain.solver.workbook import WorkedExercise, work_exercise
from nbexplain.tables.labels import Labels, fold, label_of

_ASKING = ("ask", "marking", "unknowns", "evaluate", "points")  # which the plain problem could not answer


class SimplifiedProblem:
    def __init__(self, draft: Draft, written: WorkedExercise) -> None:
        self.written = written
        problems = [sheet.problem for sheet in written.sheets]
        self.is_needed = any(problem.unknowns or problem.model.joint_columns for problem in problems)
        self.draft, self.worked = draft, written
        self.kept: dict[str, Any] = {}
        for trial in range(TRIALS):
            content, self.kept = self._parted(draft.content, trial)
            if not self.is_needed:
                break
            self.draft = replace(draft, content=content)
            try:
                self.worked = work_exercise(load_exercise(self.draft), written.number)
                break
            except InputError:  # not all values of several unknowns go together
                if trial == TRIALS - 1:
                    raise

    def restored(self, content: Mapping[str, Any]) -> dict[str, Any]:
        return _overlaid(content, self.kept)

    def _parted(self, content: Mapping[str, Any], trial: int) -> tuple[dict[str, Any], dict[str, Any]]:
        """The plain problem's keys, and those that are kept."""
        top = {fold(key): value for key, value in content.items()}
        tables = table_of(top.pop("parts", {}), "")
        sheets = dict(zip(tables, (part.sheet for part in self.written.parts), strict=False))
        inheriting = (sheet for label, sheet in sheets.items() if sheet and "evaluate" not in map(fold, tables[label]))
        plain, kept = self._keys(top, next(inheriting, self.written.sheets[0]).problem, trial)
        for label, keys in tables.items():
            sheet = sheets[label] or self.written.sheets[0]
            own = self._keys({fold(key): value for key, value in keys.items()}, sheet.problem, trial)
            plain.setdefault("parts", {})[label], kept.setdefault("parts", {})[label] = own
        return plain, kept

    def _keys(self, keys: dict[str, Any], problem: Problem, trial: int) -> tuple[dict[str, Any], dict[str, Any]]:
        kept = {key: keys[key] for key in _ASKING if key in keys and self.is_needed}
        if isinstance(keys.get("evaluate"), Mapping):
            kept["evaluate"] = _inlined(keys["evaluate"], problem)
        plain = {key: value for key, value in keys.items() if key not in _ASKING}
        features = table_of(keys.get("features", {}), "")
        if joint := {name: own for name, own in features.items() if "joint" in map(fold, own)}:
            kept["features"] = joint
            plain["features"] = _apart(features, joint)
        unknowns = list(dict.fromkeys(one for sheet in self.written.sheets for one in sheet.problem.unknowns))
        values = {one: number(value) for one, value in trial_points(unknowns)[trial].items()}
        for key, stated in _where_unknowns_stand(keys, problem).items() if unknowns else ():
            read = with_formulas(stated, unknowns, problem.source)
            plain[key] = _overlaid(keys[key], _valued(read, values))
            kept[key] = _with_unknowns(stated, read)
        if any("prior" in map(fold, own) for own in kept.get("classes", {}).values()):  # priors add up together
            priors = {c: {k: v for k, v in own.items() if fold(k) == "prior"} for c, own in keys["classes"].items()}
            kept["classes"] = _overlaid(kept["classes"], priors)
        return plain, {key: value for key, value in kept.items() if value != {}}


def _apart(features: dict[str, Any], joint: dict[str, Any]) -> dict[str, Any]:
    """Each column takes the kind that its joint feature states."""
    found = {name: own for name, own in features.items() if name not in joint}
    for own in ({fold(key): value for key, value in keys.items()} for keys in joint.values()):
        if "kind" in own:
            found = _overlaid({label_of(column): {"kind": own["kind"]} for column in own["joint"]}, found)
    return found


def _where_unknowns_stand(keys: dict[str, Any], problem: Problem) -> dict[str, Any]:
    described = problem.model.features | problem.model.joint_columns
    measured = Labels(name for name, feature in described.items() if feature.kind == "gaussian")
    found = {
        "classes": keys.get("classes"),
        "loss": keys.get("loss"),
        "conventions": {key: own for key, own in keys.get("conventions", {}).items() if fold(key) == "alpha"},
        "query": {
            name: own for name, own in keys.get("query", {}).items() if name in measured or isinstance(own, Mapping)
        },
    }
    return {key: own for key, own in found.items() if own}


def _valued(read: Any, values: Mapping[Any, Expr]) -> Any:
    if isinstance(read, Mapping):
        return {key: _valued(inner, values) for key, inner in read.items()}
    return as_text(rational(substituted(read, values))) if isinstance(read, Expr) else read


def _with_unknowns(stated: Mapping[str, Any], read: Mapping[str, Any]) -> dict[str, Any]:
    """Each innermost table that has a formula, whole, since its other figures go with that one."""
    has_formula = any(isinstance(own, Expr) for own in read.values())
    is_innermost = has_formula and not any(fold(key) == "prior" for key in stated)
    found = {}
    for key, own in read.items():
        if isinstance(own, Expr) or (is_innermost and not isinstance(own, Mapping)):
            found[key] = stated[key]
        elif isinstance(own, Mapping) and (inner := _with_unknowns(stated[key], own)):
            found[key] = inner
    return found


def _inlined(keys: Mapping[str, Any], problem: Problem) -> dict[str, Any]:
    """A variant's file holds its test table, since the exam's folder must stand alone."""
    if not (problem.evaluation and problem.evaluation.way == "test" and problem.evaluation.rows):
        return {}
    table = problem.evaluation.rows.table
    rows = ([column.cell(row) for column in table.columns.values()] for row in range(len(table)))
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows([table.columns, *rows])
    return {"table": text.getvalue()} | {key: own for key, own in keys.items() if fold(key) == "table_decimal"}


def _overlaid(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    found = dict(base)
    for key, value in over.items():
        own = key if key in found else next((known for known in found if fold(str(known)) == fold(str(key))), key)
        merges = key != "evaluate" and isinstance(value, Mapping) and isinstance(found.get(own), Mapping)
        found[own] = _overlaid(found[own], value) if merges else value
    return found
