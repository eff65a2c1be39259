"""The refusals that keep `partial_fit` equal to `fit`, which reads each column with all of its cells in view."""

import re
from collections.abc import Collection, Mapping

import numpy as np

from nbexplain.base.errors import InputError, input_error, require
from nbexplain.problem.counts import Counts, Frequencies
from nbexplain.problem.features import Feature, FeatureKind
from nbexplain.problem.kinds import describe
from nbexplain.problem.observations import categories
from nbexplain.problem.spellings import check_look_alikes
from nbexplain.tables.cells import UNKNOWN_NUMBER, is_unknown, read_amount, unit_key
from nbexplain.tables.labels import Labels, fold
from nbexplain.tables.table import Column, Table

_WHOLE = re.compile(r"[-+]?\d+([.,]0*)?\s*%?")


def check_first_batch(
    table: Table, features: Mapping[str, Feature], kind: FeatureKind | None, missing: Collection[str]
) -> None:
    """Refuse a column with no stated kind that holds only whole numbers, which may be codes or measurements."""
    stated = Labels(
        column for name, feature in features.items() if feature.kind for column in (name, *(feature.columns or ()))
    )
    for name, column in table.columns.items():
        if kind is None and name not in stated and not column.holds_labels:
            cells = (cell for cell in column.cells if not is_unknown(cell, missing))
            if all(fold(cell) in UNKNOWN_NUMBER or _is_whole_number(cell) for cell in cells):
                raise input_error("X", "model_first_batch", name=name)


def check_batch(
    earlier: Counts,
    batch: Counts,
    table: Table,
    stated: Mapping[str, Feature],
    kind: FeatureKind | None,
    missing: Collection[str],
) -> None:
    """Refuse a batch beside which `fit` would have read some column in another way. `table` is the batch's."""
    require(not (earlier.decimal_point and "," in table.signs_shown), "X", "model_batch_sign")
    settings = {table.names.find(name): feature for name, feature in stated.items()}
    for name, feature in earlier.features.items():
        if feature.is_numeric:
            units = {unit_key(unit or "") for unit in (feature.unit, batch.features[name].unit)}
            has_unit_stated = name in settings and settings[name].unit and not batch.features[name].unit
            is_alike = len(units) == 1 or has_unit_stated or not batch.tallies[name].totals.any()
            require(is_alike, "X", "model_batch_unit", name=name)
        elif feature.kind == "categorical" and not feature.values:
            setting = settings.get(name, Feature())
            setting = setting.but(kind=setting.kind or kind)
            is_alike = _reads_alike(earlier, batch, table.column(name), setting, missing)
            require(is_alike, "X", "model_batch_differs", name=name)


def _reads_alike(earlier: Counts, batch: Counts, column: Column, stated: Feature, missing: Collection[str]) -> bool:
    """Whether the earlier labels and the batch's cells, read as one column, give the labels that the batches gave."""
    name, feature = column.name, earlier.features[column.name]
    tally: Frequencies = earlier.tallies[name]
    cells = list(dict.fromkeys([*tally.values, *column.cells]))
    # Each cell is there twice, since numbers that repeat are taken for codes, as they were in the earlier batches.
    codes = np.repeat(np.arange(len(cells)), 2)
    joined = Column(name, codes, cells, holds_labels=column.holds_labels)
    table = Table("X", {name: joined}, np.zeros(len(codes), int), unit="row")
    try:
        described = describe(table, joined, stated, missing, notes=[])
        values = categories(table, joined, feature, missing).values
        check_look_alikes(table, joined, values)
    except InputError:
        return False
    readings = {(reading.kind, reading.case_sensitive) for reading in (feature, batch.features[name], described)}
    if len(readings) > 1:
        return False
    if len(values) != len(Labels([*tally.values, *batch.tallies[name].values], case_sensitive=feature.case_sensitive)):
        return False
    # "NA" is unknown among numbers and a label among words, so it must not have been dropped where words now stand.
    if "na" in missing or all(map(read_amount, values)):
        return True
    has_na = any(fold(cell) in UNKNOWN_NUMBER and not is_unknown(cell, missing) for cell in column.cells)
    return not (_may_have_dropped_na(earlier, name) or (has_na and _may_have_dropped_na(batch, name)))


def _may_have_dropped_na(counts: Counts, name: str) -> bool:
    tally: Frequencies = counts.tallies[name]
    has_unknown_cells = (tally.totals != counts.sizes).any()
    return bool(has_unknown_cells) and len(tally.values) > 0 and all(map(read_amount, tally.values))


def _is_whole_number(cell: str) -> bool:
    amount = read_amount(cell)
    return amount is not None and _WHOLE.fullmatch(amount.number) is not None
