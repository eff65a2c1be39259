"""The verdict on a label. docs/marking.md states the rules that this file applies."""

from collections.abc import Iterator
from dataclasses import replace

from nbexplain.answers.labels import ChosenLabels
from nbexplain.exact.expr import Step
from nbexplain.exact.interval import Interval
from nbexplain.marking.carry import StudentFigure, Substitutions, Values
from nbexplain.marking.mark import Mark
from nbexplain.marking.matching import read_answer
from nbexplain.marking.mistaken_values import MistakenValues
from nbexplain.marking.student_work import StudentWork, refusal
from nbexplain.solver.choice import Choice


def judge_label(
    mark: Mark, chosen: ChosenLabels, choice: Choice, work: StudentWork, alternatives: MistakenValues
) -> Mark:
    if chosen.kind == "blank" or chosen.kind == "unreadable":
        return replace(mark, verdict=chosen.kind)
    if _is_among(chosen, choice.winners or choice.own_words):
        return replace(mark, verdict="correct")
    if any(
        step.symbolic for step in choice.allowed_numbers
    ):  # the class is the same for all values, and follows from none
        return mark
    for rivals, substitutions in _bases(choice, work, alternatives):
        if any(_is_among(chosen, _winners(choice, rivals, way, alternatives)) for way in substitutions.as_typed()):
            if cause := refusal(substitutions, work):
                return replace(mark, cause=cause)
            return replace(mark, verdict="carried", carried_from=substitutions.faulty or tuple(substitutions.figures))
    return mark


def _is_among(chosen: ChosenLabels, winners: list[str]) -> bool:
    return set(chosen.labels) <= set(winners) and len(winners) >= (2 if chosen.kind == "tie" else 1)


def _bases(
    choice: Choice, work: StudentWork, alternatives: MistakenValues
) -> Iterator[tuple[list[Step], Substitutions]]:
    """The last figures written are the ones that a choice follows from."""
    levels: list[list[Step]] = []
    for level in choice.rivals:
        levels.append(level)
        if any(step in work.figures for step in level):
            break
    for rivals in levels[-1:]:
        yield rivals, Substitutions(rivals, work.figures)
    for rivals in levels:  # a habit may show in omitted steps that come after those figures
        for repeated_mistake in work.repeated_mistakes(rivals, alternatives):
            if (
                substitutions := Substitutions(rivals, work.figures, repeated_mistake.changes, repeated_mistake.reasons)
            ).changes:
                yield rivals, substitutions


def _winners(choice: Choice, rivals: list[Step], figures: Values, alternatives: MistakenValues) -> list[str]:
    if all(isinstance(value, Interval) and alternatives.key(step).meets(value) for step, value in figures.items()):
        return choice.winners  # the key's own figures give the key's answer, however near the rivals are
    return choice.winners_with({step: value for step in rivals if (value := alternatives.value(step, figures))})


def indicated(mark: Mark, chosen: ChosenLabels, choice: Choice) -> Iterator[StudentFigure]:
    """What a wrong label makes of the steps that count it."""
    if mark.verdict == "wrong" and chosen.kind == "label":
        for label, step in choice.indicators.items():
            if (label in chosen.labels) != (label in choice.winners):
                (answer,) = read_answer("1" if label in chosen.labels else "0", exact=True)
                yield StudentFigure(step, answer, correct=False, held=None, name=mark.name)
