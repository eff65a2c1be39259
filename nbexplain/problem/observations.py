"""A column read as its feature's kind asks: as categories, or as bags of words."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from itertools import count

import numpy as np
from sympy import Rational

from nbexplain.base import limits
from nbexplain.base.errors import InputError, input_error, join_names, suggestion
from nbexplain.problem.features import Feature
from nbexplain.problem.identifiers import is_identifier
from nbexplain.problem.spellings import check_look_alikes, find_label, without_stop
from nbexplain.tables.cells import normalize_decimal
from nbexplain.tables.frames import MatrixColumn
from nbexplain.tables.labels import Labels, fold, label_key, tidy
from nbexplain.tables.numbers import Numbers, array_numbers, read_numbers, truths_as_counts, unknown_codes
from nbexplain.tables.table import Column, Table

_UNPRINTED = dict.fromkeys(map(ord, "\u00ad\u2060\ufe0e\ufe0f"))  # a soft hyphen, a word joiner, the styles of an emoji


@dataclass(frozen=True)
class Categories:
    """A categorical column: its values, and each row's position among them."""

    values: Labels
    codes: np.ndarray  # −1 where unknown

    def __getitem__(self, row: int) -> dict[str, Rational] | None:
        """One row, in the form of `DataRow.observed`."""
        code = self.codes.item(row)
        return {self.values.key(self.values[code]): 1} if code >= 0 else None


@dataclass(frozen=True)
class Bags:
    """A column of documents as word counts, stored as a sparse matrix is.

    The document in row `rows[i]` has the word `values[words[i]]` as often as `times[i]`, which is above 0.
    """

    values: Labels
    rows: np.ndarray
    words: np.ndarray
    times: Numbers
    known: np.ndarray  # whether each row has a document

    def __getitem__(self, row: int) -> dict[str, Rational] | None:
        if not self.known[row]:
            return None
        entries = np.flatnonzero(self.rows == row).tolist()
        return {self.values.key(self.values[self.words[entry]]): self.times[entry] for entry in entries}


def words_of(document: str) -> list[str]:
    folded = label_key(document)
    if folded.isascii():
        return re.findall(r"\w+", folded)
    return _word_pattern().findall(folded.translate(_UNPRINTED))


@cache
def _word_pattern() -> re.Pattern[str]:
    """The pattern of a word, with its combining marks and inner joiners, at which the re module would cut it."""
    import regex  # type: ignore[import-untyped]

    return regex.compile(r"[\p{L}\p{N}_](?:[\u200c\u200d]*[\p{L}\p{N}\p{M}_])*")


def observe(table: Table, name: str, feature: Feature, missing: Collection[str]) -> Categories | Bags | Numbers:
    """Read a feature's column, or its columns of word counts."""
    if feature.columns and name not in table.columns:
        return _bags_of_columns(table, feature, missing)
    column = table.column(name)
    if isinstance(column, MatrixColumn):
        return _bags_of_matrix(table, column)
    if feature.kind == "gaussian":
        return read_numbers(table, column, missing)
    if feature.kind != "categorical":
        return _bags_of_documents(table, column, feature, missing)
    if feature.bins:
        return _bin_numbers(read_numbers(table, column, missing), feature)
    return checked_categories(table, column, feature, missing)


def checked_categories(table: Table, column: Column, feature: Feature, missing: Collection[str]) -> Categories:
    """As `categories`, but two values that look alike are an error unless the feature lists them."""
    observed = categories(table, column, feature, missing)
    if not feature.values and not is_identifier(table, column):
        check_look_alikes(table, column, observed.values)
    return observed


def categories(table: Table, column: Column, feature: Feature, missing: Collection[str]) -> Categories:
    """Read a column as labels. A feature that lists its values allows no others."""
    limits.enforce(limits.DISTINCT_VALUES, len(column.cells), "values", table.source, column=column.name)
    values, unknown = feature.declared_values(), unknown_codes(column, missing)
    positions = np.full(len(column.cells), -1, np.int32)
    for code, cell in enumerate(_plainest_spellings(column.cells, feature)):
        if feature.values:
            declared = find_label(cell, values)
            if declared is None and code not in unknown:
                raise _undeclared_error(table, column, code, values, cell)
            if declared is not None:
                positions[code] = values.add(cell if cell in values else declared)
        elif code not in unknown:
            positions[code] = values.add(cell)
        if cell != column.cells[code] and positions[code] >= 0:
            values.merged[column.cells[code]] = values[positions[code]]
    unchanged = (positions == np.arange(len(positions))).all()
    return Categories(values, column.codes if unchanged else positions[column.codes])


def _plainest_spellings(cells: list[str], feature: Feature) -> list[str]:
    """The cells, with "1" for "1.0" and "weak" for "weak." where the column has the plainer spelling too."""
    if not any("." in cell or "," in cell for cell in cells):
        return cells
    wholes = {cell for cell in cells if cell.isdecimal()}
    cells = (
        [normalize_decimal(cell) if normalize_decimal(cell) in wholes else cell for cell in cells] if wholes else cells
    )
    if feature.case_sensitive or feature.values:
        return cells
    keys = set(map(label_key, cells))
    return [
        plain if (plain := without_stop(cell)) != tidy(cell) and label_key(plain) in keys else cell for cell in cells
    ]


def _undeclared_error(table: Table, column: Column, code: int, values: Labels, label: str) -> InputError:
    nearest = suggestion(label, values)
    return table.fault(column, code, "cell_undeclared", values=join_names(values), suggestion=nearest, label=label)


def _bin_numbers(numbers: Numbers, feature: Feature) -> Categories:
    codes = np.zeros(len(numbers.known), np.int32)
    for cut in feature.bins or ():
        codes += numbers.units >= int((cut * numbers.denominator).ceiling())
    return Categories(feature.declared_values(), np.where(numbers.known, codes, -1))


def _bags_of_documents(table: Table, column: Column, feature: Feature, missing: Collection[str]) -> Bags:
    word_codes: dict[str, int] = defaultdict(count().__next__)
    known = np.array([fold(cell) not in missing for cell in column.cells], bool)
    bags = [Counter(words_of(cell) if is_known else ()) for cell, is_known in zip(column.cells, known, strict=True)]
    entries = [np.array([[word_codes[word] for word in bag], list(bag.values())], np.int64) for bag in bags]
    limits.enforce(limits.DISTINCT_VALUES, len(word_codes), "words", table.source, column=column.name)
    words, times = np.concatenate([np.empty((2, 0), np.int64), *(entries[code] for code in column.codes)], axis=1)
    rows = np.repeat(np.arange(len(table)), np.array([len(bag) for bag in bags], np.int64)[column.codes])
    if feature.values:
        vocabulary = feature.declared_values()
        if stray := next((word for word in word_codes if word not in vocabulary), None):
            first_cell = next(code for code, bag in enumerate(bags) if stray in bag)
            raise _undeclared_error(table, column, first_cell, vocabulary, stray)
        words = np.array([vocabulary.add(word) for word in word_codes], np.int64)[words]
    else:
        vocabulary = Labels.of_folded(word_codes, case_sensitive=feature.case_sensitive)
    return Bags(vocabulary, rows, words, array_numbers(times, column.name), known[column.codes])


def _bags_of_columns(table: Table, feature: Feature, missing: Collection[str]) -> Bags:
    columns = [table.column(name) for name in feature.columns or ()]
    counts = [read_numbers(table, truths_as_counts(column), missing) for column in columns]
    known = np.any([numbers.known for numbers in counts], axis=0)
    for column, numbers in zip(columns, counts, strict=True):
        faulty = (numbers.units < 0) | (known & ~numbers.known & (feature.kind == "bernoulli"))
        if faulty.any():
            raise table.fault(column, column.codes[faulty.argmax()], "cell_not_count")
    rows = [np.flatnonzero(numbers.units) for numbers in counts]
    times = Numbers.joined([numbers.take(present) for numbers, present in zip(counts, rows, strict=True)])
    words = np.repeat(np.arange(len(columns)), [len(present) for present in rows])
    vocabulary = Labels((column.name for column in columns), case_sensitive=table.names.case_sensitive)
    if len(vocabulary) < len(columns):
        raise input_error(table.source, "feature_columns_twice", columns=join_names(feature.columns or ()))
    return Bags(vocabulary, np.concatenate(rows), words, times, known)


def _bags_of_matrix(table: Table, column: MatrixColumn) -> Bags:
    entries = column.matrix.tocoo(copy=True)
    entries.sum_duplicates()
    entries.eliminate_zeros()
    if (faulty := ~(entries.data > 0)).any():
        raise input_error(table.place(entries.row[faulty.argmax()]), "frame_negative_count")
    times = array_numbers(entries.data, table.source)
    return Bags(Labels(column.words, case_sensitive=True), entries.row, entries.col, times, np.ones(len(table), bool))
