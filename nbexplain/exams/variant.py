"""A variant, and what its problem file has in common with the others."""

from dataclasses import dataclass, replace
from typing import Any

from nbexplain.exact.closed import rational
from nbexplain.exact.decimals import as_text
from nbexplain.marking.marker import Marker
from nbexplain.marking.scheme import Scheme, read_scheme, usual_steps
from nbexplain.problem.load import Draft
from nbexplain.problem.problem import Problem
from nbexplain.problem.saved import feature_settings
from nbexplain.problem.schema import require
from nbexplain.solver.sheet import Sheet
from nbexplain.tables.labels import fold

_WORDING = ("title", "statement", "author", "course", "language", "decimal_sign", "digits")
_COPIED = (*_WORDING, "weight", "missing", "conventions", "loss", "marking")


@dataclass(frozen=True)
class Variant:
    id: str
    content: dict[str, Any]  # its problem file
    marker: Marker

    @property
    def sheet(self) -> Sheet:
        return self.marker.sheet


def shared_content(draft: Draft, sheet: Sheet) -> dict[str, Any]:
    """Kinds and the order of classes are spelled out, so that no variant's rows can change them."""
    model, target = sheet.problem.model, sheet.problem.target
    stated = {fold(key): value for key, value in draft.content.items()}
    used = model.features if model.from_table else [factor.feature for factor in sheet.factors]
    features = {name: feature_settings(model.features[name]) for name in used}
    classes: dict[str, Any] = {"values": list(model.classes)} if model.from_table else {}
    if model.classes.case_sensitive:
        classes["case_sensitive"] = True
    if classes:
        features[target] = classes
    content = {key: stated[key] for key in _COPIED if stated.get(key)} | {"target": target, "features": features}
    if model.from_table and model.priors:
        content["classes"] = {label: {"prior": as_text(rational(prior))} for label, prior in model.priors.items()}
    return content


def exam_scheme(sheet: Sheet) -> Scheme:
    """Variants name their steps alike, so the scheme of any one serves them all."""
    scheme = read_scheme(sheet)
    scheme = replace(scheme, asked=scheme.asked or list(dict.fromkeys([*usual_steps(sheet), *scheme.points])))
    for name in scheme.asked:
        cause = f'"{name}" is asked, and is worth 0 points. Give it some, or take it out of steps.'
        require(scheme.worth(name), f"{sheet.problem.source}, [marking]", cause)
    return scheme


def stored_marking(problem: Problem, scheme: Scheme) -> dict[str, Any]:
    """With the steps spelled out, in the order of the paper."""
    return {"steps": scheme.asked} | {key: value for key, value in problem.marking.items() if fold(key) != "steps"}
