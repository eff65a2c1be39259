"""What the page takes for the answer to a step, and what it says of each wrong one that can be foreseen."""

from collections.abc import Iterator

from nbexplain.answers.formulas import names_of
from nbexplain.exact.closed import fraction
from nbexplain.exact.decimals import Decimals
from nbexplain.exact.expr import Step, operands
from nbexplain.exact.interval import Interval
from nbexplain.marking.carry import Substitutions
from nbexplain.marking.figure_judge import FigureJudge
from nbexplain.marking.mistaken_values import MistakeInstance
from nbexplain.report.feedback.writer import FeedbackWriter
from nbexplain.report.paper.accepted import IN_FULL, RightAnswer, accepted, decimals, said_of
from nbexplain.report.practice.data import (
    CountedFraction,
    Figure,
    FormulaKey,
    LabelKey,
    MistakenFigure,
    MistakenFormula,
    ModelAnswer,
    NumberKey,
    RightFigure,
    UnknownValues,
    Values,
)
from nbexplain.report.practice.markup import Markup
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.roles import is_density, role_of
from nbexplain.solver.symbolic_winner import points_of

_DIGITS = 12  # of any figure but a right answer
_MAGNITUDES = range(1 - 10**9, 1000)  # of what can be typed
_MOST_SOURCES = 200  # of a step whose grounds and counts are listed


def expected(
    feedback_writer: FeedbackWriter, name: str, markup: Markup
) -> NumberKey | FormulaKey | LabelKey | ModelAnswer:
    askable = feedback_writer.marker.askable(name)
    if options := feedback_writer.report.options_of(askable):
        return LabelKey(labels=list(options), right=[at for at, is_right in enumerate(options.values()) if is_right])
    if askable.step is None:
        return ModelAnswer(is_prose=True)
    return (_formula if askable.step.symbolic else _number)(feedback_writer, name, askable.step, markup)


def _number(feedback_writer: FeedbackWriter, name: str, step: Step, markup: Markup) -> NumberKey | ModelAnswer:
    answers = accepted(feedback_writer, name, long_shots=True)
    if not _can_be_typed(answers.allowed[0].value):
        return ModelAnswer()
    is_listed = len(step.sources) <= _MOST_SOURCES
    precision, role = _judge(feedback_writer, name).precision(step), role_of(step)
    return NumberKey(
        right=[_right(allowed, is_listed=is_listed) for allowed in answers.allowed],
        mistakes=[
            MistakenFigure(value=value, names=list(mistaken.mistakes), feedback=markup.text(mistaken.feedback))
            for mistaken in answers.mistaken
            for value in _figures([mistaken.value])
        ],
        counted=list(_counted(feedback_writer, name, step, markup)) if is_listed else [],
        digits=precision.digits,
        zero_rounds=precision.zero_rounds,
        is_signed=precision.is_signed,
        has_unit=role.has_unit,
        is_odds=role.odds,
        is_whole=role.whole,
        is_share=role.range in ("probability", "likelihood") and not is_density(step),
        is_worked=not role.whole and any(not role_of(source).is_given for source in step.inputs),
    )


def _formula(feedback_writer: FeedbackWriter, name: str, step: Step, markup: Markup) -> FormulaKey | ModelAnswer:
    """At the points where the marker tries it."""
    judge = _judge(feedback_writer, name).formulas
    key = judge.values(step, {})
    right = [_values(key, IN_FULL)]
    if None in right[0]:
        return ModelAnswer()
    by_values: dict[tuple[Figure | None, ...], dict[str, MistakeInstance]] = {}
    for slip in judge.alternatives.slips(step):
        values = judge.values(step, {**Substitutions.of(step, {}, slip.changes).changes})
        if all(value is None or value.meets(own) for value, own in zip(values, key, strict=True) if own):
            continue
        if slip.name in judge.rules.accept:
            right.append(_values(values, IN_FULL))
        else:
            by_values.setdefault(tuple(_values(values, _DIGITS)), {}).setdefault(slip.name, slip)
    points = points_of(judge.unknowns, judge.alternatives.sheet.factors)
    return FormulaKey(
        unknowns=[UnknownValues(letter=one.letter, names=sorted(names_of(one.letter))) for one in judge.unknowns],
        points=[[str(point[one]) for one in judge.unknowns] for point in points],
        right=right,
        mistakes=[
            MistakenFormula(
                values=list(values),
                names=list(slips),
                feedback=markup.text(said_of(feedback_writer, name, slips.values())),
            )
            for values, slips in by_values.items()
        ],
        digits=judge.rules.digits,
        is_odds=role_of(step).odds,
    )


def _judge(feedback_writer: FeedbackWriter, name: str) -> FigureJudge:
    return feedback_writer.marker.judges[feedback_writer.marker.askable(name).part]


def _values(values: list[Interval | None], digits: int) -> Values:
    found = (value and decimals(value, digits) for value in values)
    return [_figure(value) if value and _can_be_typed(value) else None for value in found]


def _right(allowed: RightAnswer, *, is_listed: bool) -> RightFigure:
    if not is_listed:
        return RightFigure(value=_figure(allowed.value), figures=None)
    figures = _figures(allowed.allowed_numbers.figures)
    by_products = [figure for figure in _figures(allowed.allowed_numbers.by_products) if figure not in figures]
    return RightFigure(value=_figure(allowed.value), figures=figures, by_products=by_products)


def _counted(feedback_writer: FeedbackWriter, name: str, step: Step, markup: Markup) -> Iterator[CountedFraction]:
    """The marker's own words for a miscount give the counts, and so the answer."""
    sites = (site for site in (step, *step.sources) if isinstance(site, Frequency))
    for site in sorted(sites, key=lambda site: site.name):
        top, bottom = map(fraction, operands(site.formula))
        if top is not None and bottom is not None and top.is_integer and bottom.is_integer:
            feedback = feedback_writer.say(
                "practice.miscount", step=feedback_writer.context(name).symbols.heading(site)
            )
            yield CountedFraction(top=top.p, bottom=bottom.p, feedback=markup.text(feedback))


def _figures(values: list[Interval]) -> list[Figure]:
    found = (decimals(value, _DIGITS) for value in values)
    return list(dict.fromkeys(map(_figure, filter(_can_be_typed, found))))


def _can_be_typed(value: Decimals) -> bool:
    return value.magnitude in _MAGNITUDES


def _figure(value: Decimals) -> Figure:
    units, exponent, is_exact = value.trimmed() if value.exact else value
    return f"{units}e{exponent}" if is_exact else f"{units}e{exponent}~"
