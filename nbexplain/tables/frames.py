"""DataFrames, arrays, lists of rows and sparse matrices as Tables."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from nbexplain.base.errors import Phrase, Place, input_error, optional_sentence, require
from nbexplain.tables.labels import label_of, tidy
from nbexplain.tables.table import Column, Table


class ArrayColumn(Column):
    """A column of machine numbers, turned into text only if it is used as labels."""

    def __init__(self, name: str, array: np.ndarray) -> None:
        self.name = name
        self.array = array

    @cached_property
    def _codes_and_cells(self) -> tuple[np.ndarray, list[str]]:  # type: ignore[override]
        return _factorize(self.array)

    def cell(self, row: int) -> str:
        return label_of(self.array[row])

    def decimal_sign(self) -> None:
        return None

    def take(self, rows: np.ndarray) -> Column:
        return ArrayColumn(self.name, self.array[rows])


class MatrixColumn(Column):
    """A sparse matrix of counts as one feature: a row per document and a column per word."""

    def __init__(self, name: str, matrix: Any, words: Sequence[str]) -> None:
        self.name = name
        self.matrix = matrix.tocsr().astype(int) if matrix.dtype == bool else matrix.tocsr()
        self.words = words

    def counts(self, row: int) -> dict[str, str]:
        """Each word of a document, with its count as text."""
        entries = self.matrix[[row]].tocoo()
        entries.sum_duplicates()
        return {self.words[word]: label_of(n) for word, n in zip(entries.col, entries.data, strict=True) if n}

    def cell(self, row: int) -> str:
        return ", ".join(f"{word} × {n}" for word, n in self.counts(row).items())

    def take(self, rows: np.ndarray) -> Column:
        return MatrixColumn(self.name, self.matrix[rows], self.words)


def is_sparse(data: Any) -> bool:
    return hasattr(data, "tocsr")


def as_array(data: Any) -> Any:
    """The data as an array if `__array__` is the only way to read it, and otherwise unchanged."""
    return np.asarray(data) if hasattr(data, "__array__") and not hasattr(data, "__iter__") else data


def as_frame(data: Any, names: Sequence[str] | None = None, model: str = "NaiveBayes") -> Any:
    """The data as a DataFrame. Unnamed columns take the `names`, or x0, x1, … as in scikit-learn.

    `model` is the name by which an error calls the model that expects those names.
    """
    import pandas as pd

    data = as_array(data)
    rows = data if isinstance(data, list | tuple) else ()
    if len({len(row) for row in rows if isinstance(row, list | tuple | np.ndarray)}) > 1:
        raise input_error("X", "frame_ragged")
    try:
        frame = data if isinstance(data, pd.DataFrame) else pd.DataFrame(data, copy=False)
    except (ValueError, TypeError):
        raise input_error("X", "frame_not_table", given=type(data).__name__) from None
    require(all(dtype.kind != "c" for dtype in frame.dtypes), "X", "frame_complex")
    if list(frame.columns) != list(range(frame.shape[1])):  # it has names
        return frame
    if names is not None and len(names) != frame.shape[1]:
        advice = optional_sentence(Phrase("advice.frame_reshape") if frame.shape[1] == 1 else None)
        raise input_error("", "frame_width", given=frame.shape[1], wanted=len(names), model=model, advice=advice)
    return frame.set_axis(names or positional_names(frame.shape[1]), axis=1)


def as_one_row(row: Any) -> Any:
    """A row in any usual form, as a table of one row."""
    if is_sparse(row) or getattr(row, "ndim", 1) == 2:
        return row
    if isinstance(row, list | tuple) and len(row) == 1 and isinstance(row[0], list | tuple | Mapping | np.ndarray):
        return list(row)
    if hasattr(row, "to_dict"):  # a Series
        return [row.to_dict()]
    if isinstance(row, Mapping):
        return [row]
    return [[row]] if np.isscalar(row) else [list(row)]


def positional_names(width: int) -> list[str]:
    return [f"x{position}" for position in range(width)]


def frame_table(frame: Any, source: Place = "X") -> Table:
    columns = {tidy(label_of(name)): as_column(tidy(label_of(name)), series) for name, series in frame.items()}
    if len(columns) < frame.shape[1]:
        raise input_error(source, "frame_same_name")
    return Table(source, columns, np.arange(len(frame)), unit="row").with_signs_shown()


def as_column(name: str, series: Any) -> Column:
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "iuf":
        return ArrayColumn(name, series.to_numpy())
    return Column(name, *_factorize(series), holds_labels=series.dtype.name == "category")


def _factorize(values: Any) -> tuple[np.ndarray, list[str]]:
    """The codes and distinct cells of a Series or an array. A missing value becomes an empty cell."""
    import pandas as pd

    if getattr(values.dtype, "storage", None) == "python":  # the objects behind a string column code twice as fast
        values = np.asarray(values.array, dtype=object)
    try:
        codes, distinct = pd.factorize(values)
    except TypeError:
        raise input_error("X", "frame_container") from None
    is_time = distinct.dtype.kind in "Mm"  # pandas prints dates and durations better than numpy does
    cells = [label_of(value) for value in (distinct if is_time else np.asarray(distinct))]
    if (missing := codes < 0).any():
        codes[missing] = len(cells)
        cells.append("")
    return codes.astype(np.int32), cells
