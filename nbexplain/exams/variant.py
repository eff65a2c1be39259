"""A variant, and what its problem file has in common with the others."""

from dataclasses import dataclass, replace
from typing import Any

from nbexplain.errors import require
from nbexplain.exact.closed import rational
from nbexplain.exact.decimals import as_text
from nbexplain.marking.marker import Marker
from nbexplain.marking.scheme import Scheme, read_scheme
from nbexplain.problem.draft import Draft
from nbexplain.problem.problem import Problem
from nbexplain.problem.saved import feature_settings
from nbexplain.solver.sheet import Sheet
from nbexplain.solver.workbook import Workbook
from nbexplain.tables.labels import fold

_WORDING = ("title", "statement", "text", "author", "course", "language", "decimal_sign", "digits")
_COPIED = (*_WORDING, "weight", "missing", "conventions", "loss", "marking")


@dataclass(frozen=True)
class Variant:
    id: str
    content: dict[str, Any]  # its problem file
    marker: Marker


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
    scheme = replace(read_scheme(Workbook.of(sheet)), is_fixed=True)
    for name in scheme.asked:
        require(scheme.worth(name), (sheet.problem.source, "[marking]"), "asked_for_nothing", name=name)
    return scheme


def stored_marking(problem: Problem, scheme: Scheme) -> dict[str, Any]:
    """With the steps spelled out, in the order of the paper."""
    return {"steps": scheme.asked} | {key: value for key, value in problem.marking.items() if fold(key) != "steps"}
