"""The variants of exams that earlier releases wrote, whose tables may hold labels that are now refused."""

from nbexplain.problem.draft import Draft
from nbexplain.problem.features import read_features
from nbexplain.tables.cells import is_unknown, unknown_cells
from nbexplain.tables.labels import Labels

REFUSED_SINCE = ("cell_look_alike", "cell_error")  # the errors that those releases did not raise


def with_values_listed(draft: Draft) -> Draft:
    """The variant with each column's labels listed as its values, which keeps the key that the paper was set with."""
    draft = draft.with_table()
    if draft.table is None:
        return draft
    file, listed = draft.checked(), {}
    unknown = unknown_cells(file.missing)
    for name, feature in read_features(file.features, draft.source).items():
        if feature.kind == "categorical" and not (feature.values or feature.bins or feature.joint):
            cells = (cell for cell in draft.table.column(name).cells if not is_unknown(cell, unknown))
            listed[name] = {"values": list(Labels(cells, case_sensitive=feature.case_sensitive))}
    return draft.under({"features": listed})
