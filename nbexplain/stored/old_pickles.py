"""Turns the pickles of releases 708bde8 and 9095f1f into the plain data of format 3 (see `api/plain_data.py`).

Every class and field named here is one of those releases', or a name of format 3. None is a name in today's code.
Most old objects are already records of format 3, with extra fields that are never read.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, Self, TypeAlias

State: TypeAlias = dict[Any, Any]

_KIND = None  # the key under which a record names its kind
_NEW_KINDS = {
    "Wording": "Presentation",
    "Together": "JointObservation",
    "Source": "TableSource",
    "Evaluation": "EvaluationRequest",
    "Pool": "SharedSteps",
    "Options": "ReportOptions",
    "Settings": "ExamSettings",
    "Found": "ExamVariants",
    "Frequency": "Step",
    "Derived": "Step",
}
# The classes that were pickled as their constructor's arguments. 708bde8 has only the first few of each.
_ARGUMENTS = {
    "Conventions": "alpha m p smooth_prior priors variance variance_smoothing variance_floor round_parameters unseen "
    "preset",
    "Feature": "kind values bins binarize columns case_sensitive joint",
    "Settings": "rows fixed margin zeros balance plausible separate_mistakes attempts header date fingerprint",
    "Slip": "name",
    "Source": "table weight is_used",
    "StatedGaussian": "mean sd variance count",
}


class OldRecord(dict[Any, Any]):
    """The fields of an old internal object, with none of its behaviour. Each old class has a subclass of its name."""

    def __new__(cls, *arguments: Any) -> Self:
        record = super().__new__(cls)
        record[_KIND] = _NEW_KINDS.get(cls.__name__, cls.__name__)
        record.update(zip(_ARGUMENTS.get(cls.__name__, "").split(), arguments, strict=False))
        return record

    def __init__(self, *arguments: Any) -> None:
        """Keep dict's constructor from reading the arguments."""

    def __setstate__(self, state: object) -> None:
        if isinstance(state, dict):  # none of the classes with slots is needed
            self.update(state)
            self.update(_new_fields(type(self).__name__, state))

    def __getattr__(self, name: str) -> None:
        """Some old objects held bound methods, which pickle looks up on their owner. They are not needed."""

    # Old objects were keys of dicts, and were used as such before their fields had been filled in.
    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__


@cache
def record_class(old_name: str) -> type:
    return str if old_name == "Text" else type(old_name, (OldRecord,), {})


def _new_fields(old_class: str, old: State) -> State:
    """The fields of format 3 that an old object held in another form."""
    match old_class:
        case "Labels":
            return {"names": old["_names"]}
        case "Column":
            codes, cells = old["coded"]
            return {"codes": codes, "cells": cells, "holds_labels": old.get("holds_labels", False)}
        case "Unknown":
            return {"letter": old["subject"][0]}
        case "Workbook" if not old["assignment"]["is_numbered"]:
            sheet = old["items"][0]["parts"][0]["sheet"]
            return {"after": sheet and sheet["after"]}
    return {}


def upgrade(class_name: str, old: State) -> State:
    """The plain data of a public object, given the `__dict__` that an old release pickled."""
    return _UPGRADES[class_name](old)


def _user_object(value: Any) -> State:
    return {_KIND: "UserObject", "value": value}


def _lone_workbook(sheet: State) -> State:
    """708bde8 had no workbooks: a result held the sheet of its one problem."""
    problem = sheet["problem"]
    shared: State = {"source": problem["source"], "wording": problem["wording"]}
    without_text = {**problem["wording"], "title": None, "statement": None}
    part = {_KIND: "Part", **shared, "problem": problem, "wording": without_text}
    exercise = {_KIND: "Exercise", **shared, "parts": (part,), "marking": problem["marking"]}
    return {_KIND: "Workbook", "assignment": {_KIND: "Assignment", **shared, "items": (exercise,)}}


def _solution(old: State) -> State:
    if "_sheet" in old:
        return {"workbook": _lone_workbook(old["_sheet"]), "classes": _user_object(list(old["prior"]))}
    return {"workbook": old["_workbook"], "classes": _user_object(old["_classes"])}


def _values(old: State) -> State:
    return {"keys": _user_object(list(old["_steps"])), "steps": list(old["_steps"].values())}


def _marks(old: State) -> State:
    marker = {_KIND: "Marker", "workbook": _lone_workbook(old["_sheet"])} if "_sheet" in old else old["_marker"]
    marks = {name: _mark(mark) for name, mark in old["_marks"].items()}
    return {"marker": marker, "marks": marks, "inputs": old.get("_inputs", ())}


def _mark(old: State) -> State:
    return {
        **{field: old[field] for field in ("name", "typed", "verdict", "cause", "points", "out_of")},
        "mistakes": [slip["name"] for slip in old["slips"]],
        "carried_from": [figure if isinstance(figure, str) else figure["name"] for figure in old["carried_from"]],
    }


def _model(old: State) -> State:
    derived = ("_learned", "_model", "classes_", "n_features_in_", "feature_names_in_")
    data = {"attributes": _user_object({name: value for name, value in old.items() if name not in derived})}
    if learned := old.get("_learned"):
        data |= {field: learned[field] for field in ("counts", "target", "columns", "named")}
        data["classes"] = _user_object(learned["classes"])
    return data


def _practice(old: State) -> State:
    page = old["_page"]
    return {"markers": page["_markers"], "options": page["telling"]["options"], "notes": old["_notes"]}


_UPGRADES: dict[str, Callable[[State], State]] = {
    "Solution": _solution,
    "Values": _values,
    "Marks": _marks,
    "MarkedAnswer": dict,
    "NaiveBayes": _model,
    "Comparison": lambda old: {"assignment": old["_workbook"]["assignment"]},
    "Exam": lambda old: {"exam": old["_found"], "options": old["_options"]},
    "Practice": _practice,
    "InputError": dict,
}
