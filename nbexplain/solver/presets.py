"""Where a preset cannot follow its tool, and where it takes more than a convention to follow it."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from nbexplain.base.errors import Note, listing
from nbexplain.problem.counts import Frequencies, Moments
from nbexplain.problem.features import TEXT_KINDS
from nbexplain.problem.problem import JointObservation, Problem
from nbexplain.solver.discrete import DiscreteFactor, look_up, stands_for_unknown
from nbexplain.solver.factor import Factor

_SKLEARN_WORD = re.compile(r"\w\w+")  # by CountVectorizer's default


def with_weka_floor(problem: Problem, moments: Moments, position: int) -> Problem:
    """Weka gives a class with no spread, even one of a single row, a deviation of a sixth of the column's precision."""
    chosen = problem.conventions
    has_own_remedy = chosen.variance_floor or chosen.variance_smoothing
    if chosen.preset != "weka" or has_own_remedy or not moments.precision or not moments.is_flat(position):
        return problem
    return replace(problem, conventions=chosen.but(variance="population", variance_floor=(moments.precision / 6) ** 2))


def _has_weka_floor(problem: Problem, factor: Factor) -> bool:
    known, positions = problem.model.knowledge[factor.feature], range(len(problem.model.classes))
    return isinstance(known, Moments) and any(with_weka_floor(problem, known, at) is not problem for at in positions)


def _has_words_that_sklearn_drops(problem: Problem, factor: Factor) -> bool:
    known, feature = problem.model.knowledge[factor.feature], problem.model.features[factor.feature]
    if factor.kind not in TEXT_KINDS or feature.columns or not problem.model.from_table:
        return False
    return isinstance(known, Frequencies) and not all(map(_SKLEARN_WORD.fullmatch, known.values))


def _is_gaussian(problem: Problem, factor: Factor) -> bool:
    return factor.kind == "gaussian"


def _is_text(problem: Problem, factor: Factor) -> bool:
    return factor.kind in TEXT_KINDS


def _has_unknown_cells(problem: Problem, factor: Factor) -> bool:
    known, sizes = problem.model.knowledge[factor.feature], problem.model.sizes
    if not isinstance(known, Frequencies | Moments) or sizes is None or factor.kind == "multinomial":
        return False
    return bool((known.totals != sizes).any())


def _has_value_with_no_rows(problem: Problem, factor: Factor) -> bool:
    known = problem.model.knowledge[factor.feature]
    if not (isinstance(known, Frequencies) and isinstance(factor, DiscreteFactor) and factor.kind == "categorical"):
        return False
    return len(factor.table.values) > known.counts.astype(bool).any(axis=0).sum()


class _Caveat(NamedTuple):
    preset: str
    note: str
    applies: Callable[[Problem, Factor], bool]


_CAVEATS = [
    _Caveat("sklearn", "sklearn_unknown", _has_unknown_cells),
    _Caveat("sklearn", "sklearn_values", _has_value_with_no_rows),
    _Caveat("sklearn", "sklearn_words", _has_words_that_sklearn_drops),
    _Caveat("weka", "weka_numbers", _is_gaussian),
    _Caveat("weka", "weka_no_spread", _has_weka_floor),
    _Caveat("weka", "weka_text", _is_text),
    _Caveat("nltk", "nltk_numbers", _is_gaussian),
    _Caveat("nltk", "nltk_text", _is_text),
    _Caveat("nltk", "nltk_unknown", _has_unknown_cells),
    _Caveat("nltk", "nltk_values", _has_value_with_no_rows),
]


def caveats(problem: Problem, factors: list[Factor]) -> list[Note]:
    notes = []
    for preset, note, applies in _CAVEATS:
        chosen = preset == problem.conventions.preset
        if names := [factor.feature for factor in factors if chosen and applies(problem, factor)]:
            notes.append(Note(note, features=listing(names)))
    if problem.conventions.preset == "sklearn" and len({factor.kind for factor in factors}) > 1:
        notes.append(Note("sklearn_mixed"))
    if problem.conventions.preset == "nltk" and (
        names := [name for name in problem.query if _is_unseen(problem, name)]
    ):
        key = "nltk_unseen" if problem.conventions.if_unseen == "zero" else "nltk_unseen_set"
        notes.append(Note(key, features=listing(names)))
    return notes


def _is_unseen(problem: Problem, name: str) -> bool:
    known, feature, asked = problem.model.knowledge[name], problem.model.features[name], problem.query[name]
    if feature.kind != "categorical" or not isinstance(known, Frequencies) or isinstance(asked, JointObservation):
        return False
    return any(
        look_up(typed, known.values, feature, problem.source) is None and not stands_for_unknown(typed, known.values)
        for typed in ([asked] if isinstance(asked, str) else asked)
    )
