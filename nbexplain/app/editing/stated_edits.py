"""Edits of a problem that states its figures class by class, and has no table."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from decimal import Decimal
from itertools import count

from nbexplain.app.editing import mentions
from nbexplain.app.editing.edit import Edit, EditTarget
from nbexplain.app.editing.keys import KeyRef, new_name, unused
from nbexplain.base.errors import require
from nbexplain.tables.labels import Labels, fold

WAYS = ("likelihoods", "counts", "gaussians")


@dataclass(frozen=True)
class StatedFeature:
    """One feature, across the classes."""

    name: str
    way: str
    tables: list[KeyRef]  # one for each class
    values: list[str]  # or for a Gaussian, its parameters
    case_sensitive: bool

    def cells(self, value: str) -> list[KeyRef]:
        return [table.exactly(value) if self.case_sensitive else table[value] for table in self.tables]


def statements(problem: KeyRef) -> list[StatedFeature]:
    classes, found = list(problem["classes"]), dict[str, StatedFeature]()
    for way in (way for given in classes for way in given if fold(way.name) in WAYS):
        for feature in (feature for feature in way if fold(feature.name) not in found):
            tables = [given[way.name][feature.name] for given in classes]
            exact = problem["features"][feature.name]["case_sensitive"].value is True
            values = Labels((cell.name for table in tables for cell in table), case_sensitive=exact)
            found[fold(feature.name)] = StatedFeature(feature.name, fold(way.name), tables, list(values), exact)
    return list(found.values())


def set_prior(edit_target: EditTarget, edit: Edit) -> None:
    """Or a class's count. A class that states neither is still a class."""
    if edit.typed == "":
        edit_target.key.remove()
    else:
        edit_target.key.set(edit.typed)


def add_class(edit_target: EditTarget, _: Edit) -> None:
    """It starts as a copy of the last one, less its prior."""
    classes = list(edit_target.key["classes"])
    name = unused(_numbered(edit_target, "class"), [given.name for given in classes])
    new = edit_target.key["classes"][name]
    new.set(deepcopy(classes[-1].value) if classes else {})
    new["prior"].remove()
    for decision in edit_target.key["loss"]:
        decision[name].set(0)


def rename_class(edit_target: EditTarget, edit: Edit) -> None:
    taken = edit_target.key["classes"].names
    mentions.rename_class(edit_target.key, edit.name, new_name(edit.value, edit.name, taken))


def remove_class(edit_target: EditTarget, edit: Edit) -> None:
    mentions.forget_class(edit_target.key, edit.name)


def add_feature(edit_target: EditTarget, edit: Edit) -> None:
    """`name` is the way in which it is stated."""
    require(edit.name in WAYS, "", "app_stale")
    name = unused(_numbered(edit_target, "feature"), [statement.name for statement in statements(edit_target.key)])
    values = [edit_target.wording.say("new.yes"), edit_target.wording.say("new.no")]
    figures = {
        "likelihoods": dict.fromkeys(values, Decimal("0.5")),
        "counts": dict.fromkeys(values, 1),
        "gaussians": {"mean": 0, "sd": 1},
    }[edit.name]
    for given in edit_target.key["classes"]:
        given[edit.name][name].set(deepcopy(figures))
    if edit_target.key["query"].value:
        edit_target.key["query"][name].set(0 if edit.name == "gaussians" else values[0])


def rename_feature(edit_target: EditTarget, edit: Edit) -> None:
    taken = [statement.name for statement in statements(edit_target.key)]
    mentions.rename_feature(edit_target.key, edit.name, new_name(edit.value, edit.name, taken))


def remove_feature(edit_target: EditTarget, edit: Edit) -> None:
    mentions.forget_feature(edit_target.key, edit.name)
    for way in [way for given in edit_target.key["classes"] for way in given]:
        way.prune()


def add_value(edit_target: EditTarget, edit: Edit) -> None:
    statement = _statement(edit_target, edit)
    for cell in statement.cells(unused(_numbered(edit_target, "value"), statement.values)):
        cell.set(0)


def rename_value(edit_target: EditTarget, edit: Edit) -> None:
    statement = _statement(edit_target, edit)
    name = new_name(edit.value, edit.label, statement.values)
    for cell in statement.cells(edit.label):
        cell.rename(name)
    if statement.way != "gaussians":
        mentions.rename_value(edit_target.key, edit.name, edit.label, name)


def remove_value(edit_target: EditTarget, edit: Edit) -> None:
    for cell in _statement(edit_target, edit).cells(edit.label):
        cell.remove()


def _statement(edit_target: EditTarget, edit: Edit) -> StatedFeature:
    found = [statement for statement in statements(edit_target.key) if statement.name == edit.name]
    require(found, "", "app_stale")
    return found[0]


def _numbered(edit_target: EditTarget, what: str) -> Iterator[str]:
    return (edit_target.wording.say(f"new.{what}", number=number) for number in count(1))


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
