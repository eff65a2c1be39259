"""The problem file of a variant: the original's keys, with its own data and queries."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any, TypeAlias

from nbexplain.base import limits
from nbexplain.base.errors import require
from nbexplain.exams.original import OriginalProblem, OriginalRows
from nbexplain.exams.queries import as_stated
from nbexplain.exams.sampler import written
from nbexplain.exams.settings import MOST_ROWS
from nbexplain.exams.table_sampler import as_table
from nbexplain.problem.saved import feature_settings
from nbexplain.solver.sheet import Sheet
from nbexplain.tables.labels import Labels, fold, label_of

Content: TypeAlias = dict[str, Any]

_OF_THE_FILE = ("data", "table", "sheet", "encoding", "table_decimal", "ignore")  # that the table was read from


def keys_of(table: Mapping[str, Any], *dropped: str) -> Content:
    """With the keys in small letters, and values that TOML can hold, whatever a caller in Python gave."""
    return {fold(key): value for key, value in _plain(table).items() if fold(key) not in dropped}


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {label_of(key): _plain(inner) for key, inner in value.items() if inner is not None}
    if isinstance(value, list | tuple | set | frozenset):
        return [_plain(inner) for inner in value]
    return value if type(value) in (bool, int, float, Decimal) else label_of(value)


class VariantTemplate:
    """What all the variants of a problem share. Any key that it knows nothing of is copied."""

    def __init__(self, original: OriginalProblem) -> None:
        self.original = original
        self.top = keys_of(original.draft.content, "exam", *_OF_THE_FILE)
        stated = self.top.pop("parts", {})
        self.parts = {label: keys_of(keys) for label, keys in stated.items()}
        self.sheets = dict(zip(self.parts, (part.sheet for part in original.worked.parts), strict=False))
        if original.draft.table is not None:
            self._spell_features()

    def filled(self, data: Content, observations: Callable[[Sheet], Content]) -> Content:
        content = _unobserved(self.top) | data
        if not self.parts:
            return content | {key: value for key, value in observations(self.original.sheet).items() if value}
        parts = {}
        for label, keys in self.parts.items():
            sheet = self.sheets[label]
            parts[label] = _unobserved(keys) | (observations(sheet) if sheet else {})
            if "query" not in keys and (shared := parts[label].pop("query", None)):
                content["query"] = shared
        return content | {"parts": parts}

    def restored(self, content: Content) -> Content:
        return keys_of(self.original.simplified.restored(content))

    def as_written(self) -> Content:
        if self.original.draft.table is None:
            return self.restored(self.filled({}, _as_observed))
        rows = OriginalRows(self.original)
        table = as_table(rows, rows.cells)
        require(len(table.encode()) < limits.TOML_BYTES // 2, self.original.place, "too_many_rows", most=MOST_ROWS)
        return self.restored(self.filled({"table": table}, _as_observed))

    def _spell_features(self) -> None:
        """Kinds and the order of classes are spelled out, so that no variant's rows can change them."""
        target, classes = self.original.sheet.problem.target, self.original.classes
        shared: Content = {}
        by_part = [(keys, self.sheets[label]) for label, keys in self.parts.items()]
        for keys, sheet in by_part or [({}, self.original.sheet)]:
            changed = Labels(keys.get("features", ()))
            for name, feature in sheet.problem.model.features.items() if sheet else ():
                if own := changed.find(name):
                    keys["features"][own] = feature_settings(feature) | keys_of(keys["features"][own])
                elif name not in self.original.identifiers:  # to describe an id would make it a feature
                    shared.setdefault(name, feature_settings(feature))
        shared[target] = {"values": list(classes)} | ({"case_sensitive": True} if classes.case_sensitive else {})
        spelled = Labels(shared)
        others = {name: keys for name, keys in self.top.get("features", {}).items() if name not in spelled}
        self.top |= {"target": target, "features": others | shared}


def _unobserved(keys: Content) -> Content:
    return {key: value for key, value in keys.items() if key not in ("query", "evidence")}


def _as_observed(sheet: Sheet) -> Content:
    query = {name: as_stated(asked) for name, asked in sheet.problem.query.items()}
    return {"query": query} | ({"evidence": written(sheet.problem.evidence)} if sheet.problem.evidence else {})
