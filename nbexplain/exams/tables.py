"""Variants of a problem that has a table: new rows under the same columns, and a new query."""

import csv
import io
from itertools import chain
from typing import Any

import numpy as np

from nbexplain.exact.closed import rational
from nbexplain.exact.decimals import as_text
from nbexplain.exact.numerals import read_number
from nbexplain.exams.columns import draw_categories, draw_documents, draw_measurements, spread_of
from nbexplain.exams.dice import Aim, Dice, resolution
from nbexplain.exams.queries import as_stated, point_between, repeats_varied
from nbexplain.exams.settings import MOST_ROWS, Settings
from nbexplain.problem.counts import Frequencies
from nbexplain.problem.features import Feature
from nbexplain.problem.observations import Bags, Categories, categories, observe
from nbexplain.problem.schema import require
from nbexplain.solver.factor import Factor
from nbexplain.solver.sheet import Sheet
from nbexplain.tables.numbers import Numbers, as_floats, read_numbers
from nbexplain.tables.table import Table

Cells = dict[str, list[str]]  # by column


class TableSampler:
    def __init__(self, sheet: Sheet, table: Table, weight: str | None, settings: Settings, dice: Dice) -> None:
        self.sheet, self.problem, self.settings, self.dice = sheet, sheet.problem, settings, dice
        model, missing = self.problem.model, self.problem.missing
        own = Feature(values=list(model.classes), case_sensitive=model.classes.case_sensitive)  # type: ignore[arg-type]
        classes = categories(table, table.column(self.problem.target), own, missing).codes
        self.table, self.classes = table.take(classes >= 0), classes[classes >= 0].tolist()
        self.weight = weight and table.column(weight).name
        self.keeps_rows = "table" in settings.fixed or bool(weight)
        self.rows = settings.rows or len(self.classes)
        self.least = (
            3 if any(f.kind == "gaussian" for f in sheet.factors) else 2 if self.rows >= 4 * len(model.classes) else 1
        )
        self._check()
        self.seen = {name: observe(self.table, name, feature, missing) for name, feature in model.features.items()}
        self.numbers = {
            name: read_numbers(self.table, column, missing)
            for name, column in self.table.columns.items()
            if name == self.weight
            or (name in model.features and (model.features[name].bins or model.features[name].kind == "gaussian"))
        }
        self.original = {name: self._original(name) for name in self.table.columns}
        self.labels = {note.details["feature"] for note in self.problem.notes if note.key.startswith("looks_")} - set(
            self.problem.query
        )

    def _check(self) -> None:
        place, fewest = f"{self.problem.source}, [exam]", self.least * len(self.sheet.classes)
        require(self.rows <= MOST_ROWS, place, f"a variant has at most {MOST_ROWS} rows. Set rows, such as rows = 14.")
        resized = self.rows != len(self.classes)
        require(not (resized and self.keeps_rows), place, "a fixed or weighted table keeps its lines. Remove rows.")
        require(not resized or self.rows >= fewest, place, f"rows is too few for these classes. Give {fewest} or more.")
        self.least = min(self.least, self.rows // len(self.sheet.classes))

    def _original(self, name: str) -> list[str]:
        if name not in self.numbers:
            return [self.table.columns[name].cell(row).strip() for row in range(len(self.table))]
        return ["?" if (x := self.numbers[name][row]) is None else as_text(x) for row in range(len(self.table))]

    def sample(self, aim: Aim) -> dict[str, Any]:
        """The keys of a problem file that vary."""
        values = {
            factor.feature: self._value(factor)
            for factor in self.sheet.factors
            if factor.kind == "categorical" and factor.is_single
        }
        loser = self.dice.choice([at for at in range(len(self.sheet.classes)) if at != aim.winner] or [0])
        zero = (
            (self.dice.choice(sorted(values)), self.dice.choice([loser, aim.winner]))
            if aim.wants_zero and values
            else None
        )
        if self.keeps_rows:
            classes, cells = self.classes, self.original | self._weights(values, zero)
        else:
            classes = self._classes()
            cells = {self.problem.target: [self.sheet.classes[at] for at in classes]}
            for name in self.seen:
                cells |= self._column(
                    name, classes, values.get(name), aim.winner, zero[1] if zero and zero[0] == name else None
                )
        text = io.StringIO()
        columns = list(self.table.columns)
        csv.writer(text, lineterminator="\n").writerows(
            [columns, *zip(*(cells[name] for name in columns), strict=True)]
        )
        query = {name: self._asked(name, values.get(name), cells, classes, aim) for name in self.problem.query}
        return {"table": text.getvalue(), "query": query}

    def _tally(self, name: str) -> Frequencies:
        known = self.problem.model.knowledge[name]
        assert isinstance(known, Frequencies)
        return known

    def _value(self, factor: Factor) -> int | None:
        """The position of the value to query; None if it is one that the data lack."""
        known = self._tally(factor.feature)
        own = known.values.position(factor.observations[0].value)
        present = np.flatnonzero(known.counts.sum(axis=0)).tolist()
        return own if self.settings.keeps_query(factor.feature) or own not in present else self.dice.choice(present)

    def _classes(self) -> list[int]:
        sizes = [self.classes.count(at) for at in range(len(self.sheet.classes))]
        if "priors" not in self.settings.fixed:
            draws = [self.dice.shares(self.rows, self.dice.blend(sizes), self.least) for _ in range(3)]
            sizes = max(draws, key=lambda draw: len(set(draw)))  # equal priors would hide a forgotten prior
        elif self.rows != len(self.classes):
            sizes = [size * self.rows // len(self.classes) for size in sizes]
            cause = f"fixed priors need rows in the proportions of the table's {len(self.classes)}. Change rows."
            require(sum(sizes) == self.rows, f"{self.problem.source}, [exam]", cause)
        classes = [at for at, size in enumerate(sizes) for _ in range(size)]
        self.dice.shuffle(classes)
        return classes

    def _weights(self, values: dict[str, int | None], zero: tuple[str, int] | None) -> Cells:
        if not self.weight or "table" in self.settings.fixed:
            return {}
        old = [self.numbers[self.weight][row] or 0 for row in range(len(self.table))]
        new = [max(1, round(float(weight) * self.dice.factor(2))) for weight in old]
        if zero and isinstance(seen := self.seen[zero[0]], Categories):
            new = [
                0 if (code, at) == (values[zero[0]], zero[1]) else n
                for n, code, at in zip(new, seen.codes, self.classes, strict=True)
            ]
        for label in range(len(self.sheet.classes)) if "priors" in self.settings.fixed else ():
            rows = [row for row, at in enumerate(self.classes) if at == label]
            size = int(sum(old[row] for row in rows))
            for row, weight in zip(rows, self.dice.shares(size, [new[row] + 1e-9 for row in rows]), strict=True):
                new[row] = weight
        return {self.weight: list(map(str, new))}

    def _column(self, name: str, classes: list[int], value: int | None, winner: int, zero: int | None) -> Cells:
        seen = self.seen[name]
        if name in self.labels:  # an id or a date
            numbered = [str(row + 1) for row in range(self.rows)]
            return {name: self.original[name] if self.rows == len(self.classes) else numbered}
        if isinstance(seen, Bags):
            return self._documents(name, seen, classes)
        known = seen.known if isinstance(seen, Numbers) else seen.codes >= 0
        unknown = set(self.dice.sample(range(self.rows), int((~known).sum()) * self.rows // len(known)))
        members: list[list[int]] = [[] for _ in self.sheet.classes]
        for row, label in enumerate(classes):
            members[label] += [] if row in unknown else [row]
        sizes = list(map(len, members))
        if isinstance(seen, Numbers):
            drawn = [self._measurements(seen, label, size) for label, size in enumerate(sizes)]
        else:
            codes = draw_categories(self._tally(name).counts, sizes, value, winner, zero, self.dice)
            drawn = [[self._cell(name, code) for code in own] for own in codes]
        cells = dict(zip(chain(*members), chain(*drawn), strict=False))
        return {name: [cells.get(row, "?") for row in range(self.rows)]}

    def _cell(self, name: str, code: int) -> str:
        seen, cuts = self.seen[name], self.problem.model.features[name].bins
        assert isinstance(seen, Categories)
        if not cuts:
            return seen.values[code]
        members = np.flatnonzero(seen.codes == code).tolist()
        return (
            self.original[name][self.dice.choice(members)]
            if members
            else as_text(cuts[code - 1] if code else cuts[0] - 1)
        )

    def _measurements(self, numbers: Numbers, label: int, rows: int) -> list[str]:
        known = [(x, at) for row, at in enumerate(self.classes) if (x := numbers[row]) is not None]
        own = [x for x, at in known if at == label]
        return list(map(as_text, draw_measurements(own, [x for x, _ in known], rows, self.dice)))

    def _documents(self, name: str, bags: Bags, classes: list[int]) -> Cells:
        lengths = np.bincount(bags.rows, as_floats(bags.times), len(self.classes))
        by_class = [lengths[np.array(self.classes) == label].tolist() for label in range(len(self.sheet.classes))]
        documents = draw_documents(self._tally(name).counts, by_class, classes, self.dice)
        if self.problem.model.features[name].columns:
            return {word: [str(document.count(at)) for document in documents] for at, word in enumerate(bags.values)}
        return {name: [" ".join(bags.values[word] for word in document) for document in documents]}

    def _asked(self, name: str, value: int | None, cells: Cells, classes: list[int], aim: Aim) -> Any:
        asked, factor = self.problem.query[name], self.sheet.factor(name)
        if factor is None or self.settings.keeps_query(name):
            return as_stated(asked)
        if not factor.is_single:
            return repeats_varied(asked, factor, self.dice)
        if factor.kind == "categorical":
            return asked if value is None else self._cell(name, value)
        known = [
            (rational(read_number(cell)), at) for cell, at in zip(cells[name], classes, strict=True) if cell != "?"
        ]
        everything = [x for x, _ in known]
        groups = [[x for x, at in known if at == label] or everything for label in range(len(self.sheet.classes))]
        step = resolution(everything, spread_of(everything))
        x = point_between(
            [sum(xs) / len(xs) for xs in groups], list(map(spread_of, groups)), aim.winner, step, self.dice
        )
        return as_text(min(max(x, min(everything)), max(everything)))
