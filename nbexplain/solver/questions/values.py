"""All the values of a discrete feature, for the questions that go over every one."""

from nbexplain.base.errors import Place, fault, listing
from nbexplain.base.toml_file import as_key
from nbexplain.exact.expr import total
from nbexplain.exact.unknown import stays_within
from nbexplain.solver.likelihoods import StatedLikelihoods
from nbexplain.solver.priors import TOLERANCE
from nbexplain.solver.sheet import Sheet


def all_values(sheet: Sheet, feature: str, place: Place) -> list[str]:
    """A problem may state only the values that its query needs, and then nobody knows how many there are."""
    table = sheet.tables[feature]
    if isinstance(table, StatedLikelihoods) and table.kind != "bernoulli":
        for position in range(len(sheet.classes)):
            added = total(table.cell(position, value) for value in table.values)
            if not stays_within(added, 1 - TOLERANCE, 1 + TOLERANCE):
                raise fault(place, "values_incomplete", feature=as_key(feature), values=listing(table.values))
    return list(table.values)
