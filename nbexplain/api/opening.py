"""What a caller gives as a problem, with the settings that override it, made into an assignment."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from nbexplain.base.errors import fault, require
from nbexplain.problem.assignment import Assignment, AssignmentDraft, Prose, outline, outline_of_several
from nbexplain.problem.conventions import Conventions
from nbexplain.problem.draft import Draft
from nbexplain.problem.load import load
from nbexplain.problem.problem import Problem
from nbexplain.problem.rows import load_with_cells, load_with_row
from nbexplain.problem.schema import convert, table_of
from nbexplain.tables.frames import as_frame, frame_table
from nbexplain.tables.labels import label_of
from nbexplain.tables.table import Table
from nbexplain.tables.totals import without_totals

_OF_THE_WHOLE = ("title", "statement", "text", "author", "course", "marking", "exam")  # and not of each item
_OF_PROSE = ("language", "decimal_sign", "digits")


class OpenedProblem(NamedTuple):
    outline: AssignmentDraft
    load_query: Callable[[Draft], Problem] | None  # where the caller has given a query

    def load(self) -> Assignment:
        return self.outline.load(self.load_query)


def open_problem(problem: Any, query: Any = None, **settings: Any) -> OpenedProblem:
    """`problem` is a path, a file's content, a DataFrame, or a list of several problems.

    A setting is a top-level key, a convention, `kind` (by column), or `row` and `query_from` for a query from a table.
    """
    conventions = {**settings.pop("conventions", {})}
    conventions |= {key: settings.pop(key) for key in Conventions.__struct_fields__ if key in settings}
    kinds = _kinds(settings.pop("kind", {}))
    load_query = _query_loader(query, settings.pop("row", None), settings.pop("query_from", None))
    if _is_several(problem) and len(problem) > 1:
        found = outline_of_several([_draft(one, settings) for one in problem])
    else:
        found = outline(_draft(problem[0] if _is_several(problem) else problem, settings))
    if found.top:
        found = _reworded(found, settings)
        settings = {key: value for key, value in settings.items() if key not in _OF_THE_WHOLE}
    return OpenedProblem(
        found.changed(lambda draft: draft.overridden(settings, conventions).with_kinds(kinds)), load_query
    )


def _reworded(assignment: AssignmentDraft, settings: Mapping[str, Any]) -> AssignmentDraft:
    assert assignment.top
    top = assignment.top.overridden({key: settings[key] for key in _OF_THE_WHOLE + _OF_PROSE if key in settings}, {})
    shared = {key: settings[key] for key in _OF_PROSE if key in settings}
    items = (
        replace(item, wording=replace(item.wording, **shared)) if isinstance(item, Prose) else item
        for item in assignment.items
    )
    return AssignmentDraft(top, tuple(items))


def _is_several(problem: Any) -> bool:
    is_list = isinstance(problem, list | tuple) and len(problem) > 0
    return is_list and all(isinstance(one, str | PathLike | Draft) or _is_content(one) for one in problem)


def _is_content(one: Any) -> bool:
    """Other dicts in a list are the rows of a table, as in pandas."""
    if not isinstance(one, Mapping):
        return False
    return isinstance(one.get("classes"), Mapping) or ("target" in one and ("table" in one or "data" in one))


def _draft(problem: Any, settings: Mapping[str, Any]) -> Draft:
    if isinstance(problem, Draft):
        return problem
    if isinstance(problem, str | PathLike):
        return Draft.open(Path(problem), settings.get("encoding"), is_table="target" in settings)
    if isinstance(problem, Mapping):
        return Draft("problem", table_of(problem, "problem"))
    return Draft("table", {}, table=_table(problem, "table"))


def _table(frame: Any, name: str) -> Table:
    return without_totals(frame_table(as_frame(frame), name))


def _kinds(kinds: Any) -> dict[str, str]:
    if isinstance(kinds, Mapping):
        return table_of(kinds, "kind")
    texts = convert(kinds, list[str], "kind")
    for text in texts:
        require("=" in text, "kind", "no_equals", text=text)
    return {name: kind for name, _, kind in (text.rpartition("=") for text in texts)}


def _query_loader(query: Any, row: Any, table: Any) -> Callable[[Draft], Problem] | None:
    require(row is not None or table is None, "", "query_from_needs_row")
    if is_row := hasattr(query, "iloc"):
        require(query.ndim == 1 or len(query) == 1, "query", "query_rows", rows=len(query))
        query = (query if query.ndim == 1 else query.iloc[0]).to_dict()
    if query is None or isinstance(query, Mapping):
        values, assignments = query, []
    elif isinstance(query, list | tuple) and all(isinstance(text, str) for text in query):
        values, assignments = None, list(query)
    else:
        raise fault("query", "query_form")
    if row is not None:
        require(not values, "query", "query_and_row")
        number = convert(label_of(row), int, "row")
        if table is not None:
            table = Path(table) if isinstance(table, str | PathLike) else _table(table, "query_from")
        return lambda draft: load_with_row(draft, table, number, assignments)
    if is_row:
        return lambda draft: load_with_cells(draft, query)
    return (lambda draft: load(draft, values, assignments)) if values or assignments else None
