"""Notes on where a preset cannot give the same figures as the tool that it is named for."""

import re
from collections.abc import Callable
from typing import NamedTuple

from nbexplain.base.errors import Note, join_names
from nbexplain.problem.counts import Frequencies, Moments
from nbexplain.problem.features import TEXT_KINDS
from nbexplain.problem.problem import JointObservation, Problem
from nbexplain.solver.discrete import DiscreteFactor, look_up, stands_for_unknown
from nbexplain.solver.factor import Factor
from nbexplain.solver.gaussian import with_weka_floor

_SKLEARN_WORD = re.compile(r"\w\w+")  # by CountVectorizer's default


def _has_weka_floor(problem: Problem, factor: Factor) -> bool:
    moments, positions = problem.model.statistics[factor.feature], range(len(problem.model.classes))
    if not isinstance(moments, Moments):
        return False
    return any(with_weka_floor(problem, moments, position) is not problem for position in positions)


def _has_words_that_sklearn_drops(problem: Problem, factor: Factor) -> bool:
    tally, feature = problem.model.statistics[factor.feature], problem.model.features[factor.feature]
    if factor.kind not in TEXT_KINDS or feature.columns or not problem.model.from_table:
        return False
    return isinstance(tally, Frequencies) and not all(map(_SKLEARN_WORD.fullmatch, tally.values))


def _is_gaussian(problem: Problem, factor: Factor) -> bool:
    return factor.kind == "gaussian"


def _is_text(problem: Problem, factor: Factor) -> bool:
    return factor.kind in TEXT_KINDS


def _has_unknown_cells(problem: Problem, factor: Factor) -> bool:
    tally, sizes = problem.model.statistics[factor.feature], problem.model.sizes
    if not isinstance(tally, Frequencies | Moments) or sizes is None or factor.kind == "multinomial":
        return False
    return bool((tally.totals != sizes).any())


def _has_value_with_no_rows(problem: Problem, factor: Factor) -> bool:
    tally = problem.model.statistics[factor.feature]
    if not (isinstance(tally, Frequencies) and isinstance(factor, DiscreteFactor) and factor.kind == "categorical"):
        return False
    return len(factor.table.values) > tally.counts.astype(bool).any(axis=0).sum()


class _Caveat(NamedTuple):
    """A note that a preset gets, with the features that it applies to."""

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
    notes, preset = [], problem.conventions.preset
    for caveat in (caveat for caveat in _CAVEATS if caveat.preset == preset):
        if features := [factor.feature for factor in factors if caveat.applies(problem, factor)]:
            notes.append(Note(caveat.note, features=join_names(features)))
    if preset == "sklearn" and len({factor.kind for factor in factors}) > 1:
        notes.append(Note("sklearn_mixed"))
    if preset == "nltk" and (features := [name for name in problem.query if _has_unseen_value(problem, name)]):
        key = "nltk_unseen" if problem.conventions.if_unseen == "zero" else "nltk_unseen_set"
        notes.append(Note(key, features=join_names(features)))
    return notes


def _has_unseen_value(problem: Problem, name: str) -> bool:
    tally, feature, asked = problem.model.statistics[name], problem.model.features[name], problem.query[name]
    if feature.kind != "categorical" or not isinstance(tally, Frequencies) or isinstance(asked, JointObservation):
        return False
    return any(
        look_up(typed, tally.values, feature, problem.source) is None and not stands_for_unknown(typed, tally.values)
        for typed in ([asked] if isinstance(asked, str) else asked)
    )
