"""The figures of a problem that has no table, feature by feature."""

from dataclasses import dataclass

from nbexplain.app.editing.keys import KeyRef
from nbexplain.tables.labels import Labels, fold

FIGURE_KEYS = ("likelihoods", "counts", "gaussians")  # under which a class states its features


@dataclass(frozen=True)
class StatedFeature:
    """One feature's stated figures, across the classes."""

    name: str
    figure_key: str  # one of FIGURE_KEYS
    tables: list[KeyRef]  # one for each class
    values: list[str]  # or for a Gaussian, its parameters
    case_sensitive: bool
    declared: KeyRef  # the key that lists its values, so that one may have no figure yet

    def cells(self, value: str) -> list[KeyRef]:
        return [table.exactly(value) if self.case_sensitive else table[value] for table in self.tables]


def stated_features(problem: KeyRef) -> list[StatedFeature]:
    """Each feature that any class states, in the order of first mention."""
    classes = list(problem["classes"])
    figure_tables = [table for class_table in classes for table in class_table if fold(table.name) in FIGURE_KEYS]
    features: dict[str, StatedFeature] = {}
    for figures in figure_tables:
        for name in figures.names:
            if fold(name) in features:
                continue
            tables = [class_table[figures.name][name] for class_table in classes]
            declared = problem["features"][name]["values"]
            case_sensitive = problem["features"][name]["case_sensitive"].value is True
            values = [*declared.texts, *(value for table in tables for value in table.names)]
            values = list(Labels(values, case_sensitive=case_sensitive))
            features[fold(name)] = StatedFeature(name, fold(figures.name), tables, values, case_sensitive, declared)
    return list(features.values())
