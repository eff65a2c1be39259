"""Factors of categorical and text features."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from itertools import product

from sympy import Rational, S

from nbexplain.base import limits
from nbexplain.base.errors import Note, Place, clipped, fault, listing, require, sentence, suggestion
from nbexplain.exact.expr import Expr, Step, number, total
from nbexplain.exact.unknown import stays_within
from nbexplain.problem.counts import Combinations, Frequencies
from nbexplain.problem.features import Feature
from nbexplain.problem.joint import combination
from nbexplain.problem.observations import words_of
from nbexplain.problem.problem import Asked, JointObservation, Problem
from nbexplain.problem.schema import convert
from nbexplain.problem.spellings import check_not_misspelt, find_label
from nbexplain.problem.stated import Probabilities
from nbexplain.solver.factor import Factor, Observation, combined
from nbexplain.solver.likelihoods import Likelihoods, likelihoods_of
from nbexplain.solver.priors import TOLERANCE
from nbexplain.tables.cells import UNKNOWN_NUMBER, read_amount
from nbexplain.tables.labels import Labels


@dataclass(frozen=True)
class DiscreteFactor(Factor):
    table: Likelihoods


def categorical_factor(problem: Problem, name: str, notes: list[Note]) -> Factor | None:
    asked, known = problem.query[name], problem.model.knowledge[name]
    assert isinstance(known, Frequencies | Probabilities)
    times: dict[str, Rational] = {}
    unseen = Labels(case_sensitive=known.values.case_sensitive)
    for typed, n in _times(asked).items():
        value = look_up(typed, known.values, problem.model.features[name], (problem.source, "[query]", name))
        if value is None and not stands_for_unknown(typed, known.values):
            _allow_unseen(problem, name, typed, known)
            notes.append(Note(f"unseen_{problem.conventions.if_unseen}", feature=name, value=typed))
            value = unseen[unseen.add(typed)] if problem.conventions.unseen != "skip" else None
        if value is not None and n:
            times[value] = _added(times.get(value), n)
    if not times:
        return None
    if isinstance(known, Probabilities) and isinstance(asked, str):
        for label, listed in zip(problem.model.classes, known.by_class, strict=True):
            fits = stays_within(total(listed.values()), None, 1 + TOLERANCE)
            require(fits, problem.source, "likelihoods_over_one", feature=name, label=label)
    observations = [Observation(value, n) for value, n in times.items()]
    more_values = list(unseen) if problem.conventions.unseen == "count" else []
    return _factor(likelihoods_of(problem, name, more_values), observations, single=isinstance(asked, str))


def combination_factor(problem: Problem, name: str, asked: JointObservation, notes: list[Note]) -> Factor | None:
    """Of categorical columns taken together. The values of a column that the query does not know are added up."""
    known = problem.model.knowledge[name]
    assert isinstance(known, Combinations)
    found: dict[str, str] = {}
    for column, typed in asked.values.items():
        member = known.columns[column]
        values = member.declared_values()
        if (value := look_up(typed, values, member, (problem.source, "[query]", column))) is not None:
            found[column] = value
        elif problem.conventions.unseen == "skip":
            notes.append(Note("unseen_skip", feature=column, value=typed))
        elif not stands_for_unknown(typed, values):
            nearest, listed = suggestion(typed, values), listing(values, 30)
            raise fault(
                problem.source, "joint_unseen", column=column, typed=clipped(typed), suggestion=nearest, known=listed
            )
    if not found:
        return None
    table, seen = (
        likelihoods_of(problem, name),
        Observation(combination([found.get(own, "?") for own in known.columns])),
    )
    if len(found) == len(known.columns):
        return _factor(table, [seen], single=True)
    each = ([found[own]] if own in found else member.declared_values() for own, member in known.columns.items())
    fitting = list(map(combination, product(*each)))
    cells = [
        problem.shared(Step("likelihood", (label, name, seen.value), total(table.cell(at, own) for own in fitting)))
        for at, label in enumerate(problem.model.classes)
    ]
    return DiscreteFactor(name, "categorical", [seen], [[cell] for cell in cells], cells, table)


def text_factor(problem: Problem, name: str, notes: list[Note]) -> Factor | None:
    asked, feature, table = problem.query[name], problem.model.features[name], likelihoods_of(problem, name)
    assert not isinstance(asked, JointObservation)
    words = words_of(asked) if isinstance(asked, str) else asked
    limits.within(limits.OBSERVATIONS, len(words), "observations", (problem.source, "[query]"))
    times: dict[str, Rational] = {}
    dropped = []
    for typed, n in _times(words).items():
        if (word := table.values.find(typed)) is None:
            dropped.append(typed)
        elif n:
            times[word] = _added(times.get(word), n)
    if dropped:
        notes.append(Note("dropped_words", feature=name, count=len(dropped), words=listing(dropped)))
    if feature.kind == "bernoulli":
        observations = [Observation(word, S.One if word in times else S.Zero) for word in table.values]
    else:
        observations = [Observation(word, S.One if feature.binarize is True else n) for word, n in times.items()]
    return _factor(table, observations, single=False) if observations else None


def look_up(typed: str, values: Labels, feature: Feature, place: Place) -> str | None:
    """The value that a query means: its bin or its label. A misspelling of a value is an error, not a new value."""
    if feature.bins and values.find(typed) is None:
        return values[bisect_right(feature.bins, convert(typed, Rational, place))]
    if (value := find_label(typed, values)) is None:
        check_not_misspelt(typed, values, place)
    return value


def stands_for_unknown(typed: str, values: Labels) -> bool:
    return typed.casefold() in UNKNOWN_NUMBER and all(map(read_amount, values))


def _added(earlier: Rational | None, times: Rational) -> Rational:
    """Either may be a formula in unknowns."""
    if earlier is None:
        return times if isinstance(times, Expr) else Rational(times)
    return number(earlier) + number(times) if isinstance(earlier, Expr) or isinstance(times, Expr) else earlier + times


def _times(asked: Asked) -> dict[str, Rational]:
    assert not isinstance(asked, JointObservation)
    return asked if isinstance(asked, dict) else Counter([asked] if isinstance(asked, str) else asked)


def _allow_unseen(problem: Problem, name: str, typed: str, known: Frequencies | Probabilities) -> None:
    counted = isinstance(known, Frequencies)
    if problem.conventions.unseen == "skip" or (problem.conventions.if_unseen != "error" and counted):
        return
    raise fault(
        problem.source,
        "unseen_value" if counted else "unstated_value",
        feature=name,
        typed=clipped(typed),
        suggestion=suggestion(typed, known.values),
        known=listing(known.values, 30),
        units=sentence(next((note for note in problem.notes if _has_units(note, name)), None)),
    )


def _has_units(note: Note, feature: str) -> bool:
    return note.key == "numbers_with_units" and note.details["feature"] == feature


def _factor(table: Likelihoods, observations: list[Observation], *, single: bool) -> DiscreteFactor:
    classes = table.problem.model.classes
    cells = [[table.cell(position, seen.value) for seen in observations] for position in range(len(classes))]
    likelihoods = [
        row[0] if single else combined(table.problem, label, table.feature, observations, row)
        for label, row in zip(classes, cells, strict=True)
    ]
    return DiscreteFactor(table.feature, table.kind or "", observations, cells, likelihoods, table)
