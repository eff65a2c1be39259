"""Edits of a problem that states its figures class by class, and has no table."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from decimal import Decimal
from itertools import count

from nbexplain.app.editing import references
from nbexplain.app.editing.edit import Edit, EditTarget
from nbexplain.app.editing.keys import KeyRef, checked_name, first_unused
from nbexplain.base.errors import require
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
            case_sensitive = problem["features"][name]["case_sensitive"].value is True
            values = Labels((value for table in tables for value in table.names), case_sensitive=case_sensitive)
            features[fold(name)] = StatedFeature(name, fold(figures.name), tables, list(values), case_sensitive)
    return list(features.values())


def set_prior(target: EditTarget, edit: Edit) -> None:
    """Set or remove a class's prior or count. Unlike `set_key`, it keeps a class that is left empty."""
    if edit.toml_value == "":
        target.key.remove()
    else:
        target.key.set(edit.toml_value)


def add_class(target: EditTarget, _: Edit) -> None:
    """Add a class, as a copy of the last one without its prior."""
    classes = list(target.key["classes"])
    name = first_unused(_numbered_names(target, "class"), [class_table.name for class_table in classes])
    new = target.key["classes"][name]
    new.set(deepcopy(classes[-1].value) if classes else {})
    new["prior"].remove()
    for decision in target.key["loss"]:
        decision[name].set(0)


def rename_class(target: EditTarget, edit: Edit) -> None:
    taken = target.key["classes"].names
    references.rename_class(target.key, edit.name, checked_name(edit.value, edit.name, taken))


def remove_class(target: EditTarget, edit: Edit) -> None:
    references.forget_class(target.key, edit.name)


def add_feature(target: EditTarget, edit: Edit) -> None:
    """Add a feature to every class. `edit.name` is one of FIGURE_KEYS."""
    require(edit.name in FIGURE_KEYS, "", "app_stale")
    name = first_unused(_numbered_names(target, "feature"), [feature.name for feature in stated_features(target.key)])
    values = [target.phrases.text("new.yes"), target.phrases.text("new.no")]
    figures = {
        "likelihoods": dict.fromkeys(values, Decimal("0.5")),
        "counts": dict.fromkeys(values, 1),
        "gaussians": {"mean": 0, "sd": 1},
    }[edit.name]
    for class_table in target.key["classes"]:
        class_table[edit.name][name].set(deepcopy(figures))
    if target.key["query"].value:
        target.key["query"][name].set(0 if edit.name == "gaussians" else values[0])


def rename_feature(target: EditTarget, edit: Edit) -> None:
    taken = [feature.name for feature in stated_features(target.key)]
    references.rename_feature(target.key, edit.name, checked_name(edit.value, edit.name, taken))


def remove_feature(target: EditTarget, edit: Edit) -> None:
    references.forget_feature(target.key, edit.name)
    for figures in [figures for class_table in target.key["classes"] for figures in class_table]:
        figures.prune()


def add_value(target: EditTarget, edit: Edit) -> None:
    feature = _edited_feature(target, edit)
    for cell in feature.cells(first_unused(_numbered_names(target, "value"), feature.values)):
        cell.set(0)


def rename_value(target: EditTarget, edit: Edit) -> None:
    feature = _edited_feature(target, edit)
    name = checked_name(edit.value, edit.label, feature.values)
    for cell in feature.cells(edit.label):
        cell.rename(name)
    if feature.figure_key != "gaussians":
        references.rename_value(target.key, edit.name, edit.label, name)


def remove_value(target: EditTarget, edit: Edit) -> None:
    for cell in _edited_feature(target, edit).cells(edit.label):
        cell.remove()


def _edited_feature(target: EditTarget, edit: Edit) -> StatedFeature:
    matching = [feature for feature in stated_features(target.key) if feature.name == edit.name]
    require(matching, "", "app_stale")
    return matching[0]


def _numbered_names(target: EditTarget, noun: str) -> Iterator[str]:
    return (target.phrases.text(f"new.{noun}", number=number) for number in count(1))


EDITS = [
    set_prior,
    add_class,
    rename_class,
    remove_class,
    add_feature,
    rename_feature,
    remove_feature,
    add_value,
    rename_value,
    remove_value,
]
