"""The verdict on a label. docs/marking.md states the rules that this file applies."""

from collections.abc import Iterator
from dataclasses import replace

from nbexplain.exact.expr import Step
from nbexplain.exact.interval import Interval
from nbexplain.marking.alternatives import Alternatives
from nbexplain.marking.carry import Basis, Figure, Values
from nbexplain.marking.choosing import Chosen
from nbexplain.marking.mark import Mark
from nbexplain.marking.matching import read_answer
from nbexplain.marking.work import Work, refusal
from nbexplain.solver.choice import Choice


def judge_label(mark: Mark, chosen: Chosen, choice: Choice, work: Work, alternatives: Alternatives) -> Mark:
    if chosen.kind == "blank" or chosen.kind == "unreadable":
        return replace(mark, verdict=chosen.kind)
    if _is_among(chosen, choice.winners or choice.own_words):
        return replace(mark, verdict="correct")
    if any(step.symbolic for step in choice.grounds):  # the class is the same for all values, and follows from none
        return mark
    for rivals, basis in _bases(choice, work, alternatives):
        if any(_is_among(chosen, _winners(choice, rivals, way, alternatives)) for way in basis.as_typed()):
            if cause := refusal(basis, work):
                return replace(mark, cause=cause)
            return replace(mark, verdict="carried", carried_from=basis.faulty or tuple(basis.figures))
    return mark


def _is_among(chosen: Chosen, winners: list[str]) -> bool:
    return set(chosen.labels) <= set(winners) and len(winners) >= (2 if chosen.kind == "tie" else 1)


def _bases(choice: Choice, work: Work, alternatives: Alternatives) -> Iterator[tuple[list[Step], Basis]]:
    """The last figures written are the ones that a choice follows from."""
    levels: list[list[Step]] = []
    for level in choice.rivals:
        levels.append(level)
        if any(step in work.figures for step in level):
            break
    for rivals in levels[-1:]:
        yield rivals, Basis(rivals, work.figures)
    for rivals in levels:  # a habit may show in omitted steps that come after those figures
        for habit in work.habits(rivals, alternatives):
            if (basis := Basis(rivals, work.figures, habit.changes, habit.reasons)).changes:
                yield rivals, basis


def _winners(choice: Choice, rivals: list[Step], figures: Values, alternatives: Alternatives) -> list[str]:
    if all(isinstance(value, Interval) and alternatives.key(step).meets(value) for step, value in figures.items()):
        return choice.winners  # the key's own figures give the key's answer, however near the rivals are
    return choice.winners_with({step: value for step in rivals if (value := alternatives.value(step, figures))})


def indicated(mark: Mark, chosen: Chosen, choice: Choice) -> Iterator[Figure]:
    """What a wrong label makes of the steps that count it."""
    if mark.verdict == "wrong" and chosen.kind == "label":
        for label, step in choice.indicators.items():
            if (label in chosen.labels) != (label in choice.winners):
                (answer,) = read_answer("1" if label in chosen.labels else "0", exact=True)
                yield Figure(step, answer, correct=False, held=None, name=mark.name)
