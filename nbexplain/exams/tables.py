"""Variants of a problem that has a table: new rows under the same columns, and a new query."""

import csv
import io
from collections import Counter
from typing import Any

import numpy as np
from sympy import Rational

from nbexplain.exact.closed import rational
from nbexplain.exact.decimals import as_text
from nbexplain.exact.numerals import read_number
from nbexplain.exams.dice import Aim, Dice, resolution
from nbexplain.exams.queries import as_stated, point_between, repeats_varied
from nbexplain.exams.settings import MOST_ROWS, Settings
from nbexplain.problem.counts import Frequencies
from nbexplain.problem.features import Feature
from nbexplain.problem.observations import Bags, Categories, categories, observe
from nbexplain.problem.schema import require
from nbexplain.solver.factor import Factor
from nbexplain.solver.sheet import Sheet
from nbexplain.tables.numbers import Numbers, read_numbers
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
            sizes = self.dice.shares(self.rows, self.dice.blend(sizes), self.least)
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
        old = [self.numbers[self.weight][row] for row in range(len(self.table))]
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
            return {
                name: self.original[name]
                if self.rows == len(self.classes)
                else [str(row + 1) for row in range(self.rows)]
            }
        if isinstance(seen, Bags):
            return self._documents(name, seen, classes)
        known = seen.known if isinstance(seen, Numbers) else seen.codes >= 0
        unknown = set(self.dice.sample(range(self.rows), int((~known).sum()) * self.rows // len(known)))
        cells = ["?"] * self.rows
        for label in range(len(self.sheet.classes)):
            rows = [row for row, at in enumerate(classes) if at == label and row not in unknown]
            if isinstance(seen, Numbers):
                drawn = self._measurements(seen, label, len(rows))
            else:
                drawn = [
                    self._cell(name, code)
                    for code in self._codes(name, label, len(rows), value, label == winner, label == zero)
                ]
            for row, cell in zip(rows, drawn, strict=True):
                cells[row] = cell
        return {name: cells}

    def _codes(self, name: str, label: int, rows: int, value: int | None, favoured: bool, zero: bool) -> list[int]:
        counts = self._tally(name).counts
        weights = [
            w * bool(seen) for w, seen in zip(self.dice.blend(counts[label].tolist()), counts.sum(axis=0), strict=True)
        ]
        others = [0 if code == value else weight for code, weight in enumerate(weights)]
        if value is None or not any(others) or not weights[value]:
            return self.dice.choices(range(len(weights)), weights, k=rows) if any(weights) else []
        # Neither none of the rows nor all of them: a factor of 0 or 1 is no work.
        draws = [self.dice.choices(range(len(weights)), weights, k=rows).count(value) for _ in range(1 + favoured)]
        matching = 0 if zero else min(max(*draws, 1), max(rows - 1, 1), rows)
        codes = [value] * matching + self.dice.choices(range(len(weights)), others, k=rows - matching)
        self.dice.shuffle(codes)
        return codes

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
        """Within the range of the original column, and with a mean that has no more decimals than they do."""
        known = [(x, at) for row, at in enumerate(self.classes) if (x := numbers[row]) is not None]
        everything = [x for x, _ in known]
        own = [x for x, at in known if at == label] or everything
        if not (rows and everything):
            return ["?"] * rows
        step = resolution(everything, _spread(everything))
        mean, sd = float(sum(own) / len(own) / step), float(max(_spread(own), _spread(everything) / 4) / step)
        low, high = int(min(everything) / step), int(max(everything) / step)
        drawn = [min(max(round(self.dice.gauss(mean, sd)), low), high) for _ in range(rows)]
        for row in sorted(range(rows), key=lambda row: -drawn[row])[: sum(drawn) % rows]:
            drawn[row] -= 1
        return [as_text(units * step) for units in drawn]

    def _documents(self, name: str, bags: Bags, classes: list[int]) -> Cells:
        """Each as long as one of its class was. Every word of the vocabulary is kept, so that M stays."""
        feature, counts = self.problem.model.features[name], self._tally(name).counts
        lengths = np.bincount(bags.rows, bags.times.units.astype(float) / bags.times.denominator, len(self.classes))
        documents = []
        for label in classes:
            length = self.dice.choice([n for n, at in zip(lengths, self.classes, strict=True) if at == label] or [1])
            weights = self.dice.blend(counts[label].tolist())
            documents.append(self.dice.choices(range(len(weights)), weights, k=min(max(round(length), 1), 200)))
        used = Counter(word for document in documents for word in document)
        for word in (word for word in range(len(bags.values)) if not used[word]):
            document = self.dice.choice(documents)
            at = self.dice.randrange(len(document))
            if used[document[at]] > 1:
                used[document.pop(at)] -= 1
            document.insert(at, word)
            used[word] = 1
        if feature.columns:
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
        step = resolution(everything, _spread(everything))
        x = point_between([sum(xs) / len(xs) for xs in groups], list(map(_spread, groups)), aim.winner, step, self.dice)
        return as_text(min(max(x, min(everything)), max(everything)))


def _spread(values: list[Rational]) -> Rational:
    """About a standard deviation, and never 0."""
    return (max(values) - min(values)) / 3 or Rational(1)
