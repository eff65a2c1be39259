"""Where a preset cannot follow its tool."""

from collections.abc import Callable
from typing import NamedTuple

from nbexplain.errors import Note, listing
from nbexplain.problem.counts import Frequencies, Moments
from nbexplain.problem.features import TEXT_KINDS
from nbexplain.problem.problem import Problem
from nbexplain.solver.discrete import DiscreteFactor
from nbexplain.solver.factor import Factor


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
    _Caveat("weka", "weka_numbers", _is_gaussian),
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
    return notes
