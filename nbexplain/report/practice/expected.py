"""An item's right and mistaken values in the form that the page's script reads, with the feedback on each mistake."""

from collections.abc import Iterable, Iterator

from nbexplain.answers.formulas import names_of
from nbexplain.exact.closed import rational_or_none
from nbexplain.exact.decimals import Decimals
from nbexplain.exact.expr import Step, operands
from nbexplain.exact.interval import Interval
from nbexplain.exams.item_values import (
    SHORT_DIGITS,
    AtPoints,
    FigureValues,
    FormulaValues,
    Mistakes,
    RightValue,
    decimals,
)
from nbexplain.exams.items import Item
from nbexplain.report.feedback.writer import FeedbackWriter
from nbexplain.report.paper.question import feedback_on
from nbexplain.report.practice.data import (
    AnswerKey,
    CountedFraction,
    Figure,
    FormulaKey,
    Html,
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

_TYPABLE_MAGNITUDES = range(1 - 10**9, 1000)


class AnswerKeys:
    """Writes the answer key of each item of one variant. The items must be `thorough` ones."""

    def __init__(self, feedback_writer: FeedbackWriter, markup: Markup) -> None:
        self.feedback_writer = feedback_writer
        self.report = feedback_writer.report
        self.markup = markup

    def key_for(self, item: Item) -> AnswerKey:
        if options := self.report.options_of(item.askable):
            right = [position for position, is_right in enumerate(options.values()) if is_right]
            return LabelKey(labels=list(options), right=right)
        if item.step and isinstance(item.values, FigureValues):
            return self._number_key(item, item.step, item.values)
        if item.step and isinstance(item.values, FormulaValues):
            return self._formula_key(item, item.step, item.values)
        return ModelAnswer(is_prose=True)

    def _number_key(self, item: Item, step: Step, values: FigureValues) -> NumberKey | ModelAnswer:
        if not _is_typable(values.key.in_full):
            return ModelAnswer()
        mistakes = [
            MistakenFigure(figure, _names(mistaken.mistakes), self._feedback(item, mistaken.mistakes))
            for mistaken in values.mistaken
            for figure in _typable_figures([mistaken.value])
        ]
        role = role_of(step)
        return NumberKey(
            right=list(map(_right_figure, values.right)),
            mistakes=mistakes,
            counted=list(self._counted_fractions(item, step)) if values.key.working_numbers else [],
            digits=values.digits,
            zero_rounds=values.zero_rounds,
            is_signed=values.is_signed,
            has_unit=role.has_unit,
            is_odds=role.odds,
            is_whole=role.whole,
            is_share=role.range in ("probability", "likelihood") and not is_density(step),
            is_worked=not role.whole and any(not role_of(source).is_given for source in step.inputs),
        )

    def _formula_key(self, item: Item, step: Step, values: FormulaValues) -> FormulaKey | ModelAnswer:
        right = list(map(_figures_at_points, values.right))
        if None in right[0]:
            return ModelAnswer()
        return FormulaKey(
            unknowns=[UnknownValues(letter, sorted(names_of(letter))) for letter in values.letters],
            points=[list(map(str, point)) for point in values.points],
            right=right,
            mistakes=[
                MistakenFormula(_figures_at_points(at_points), _names(mistakes), self._feedback(item, mistakes))
                for at_points, mistakes in values.mistaken
            ],
            digits=values.digits,
            is_odds=role_of(step).odds,
        )

    def _feedback(self, item: Item, mistakes: Mistakes) -> Html:
        return self.markup.text(feedback_on(self.feedback_writer, item, mistakes))

    def _counted_fractions(self, item: Item, step: Step) -> Iterator[CountedFraction]:
        """The page has its own feedback on a miscount, since the marker's gives the counts, and so the answer."""
        symbols = self.report.part_context(item.askable.part).symbols
        frequencies = (source for source in (step, *step.sources) if isinstance(source, Frequency))
        for frequency in sorted(frequencies, key=lambda frequency: frequency.name):
            top, bottom = map(rational_or_none, operands(frequency.formula))
            if top is not None and bottom is not None and top.is_integer and bottom.is_integer:
                feedback = self.report.locale.say("practice.miscount", step=symbols.heading(frequency))
                yield CountedFraction(top.p, bottom.p, self.markup.text(feedback))


def _names(mistakes: Mistakes) -> list[str]:
    return [mistake.name for mistake in mistakes]


def _right_figure(right: RightValue) -> RightFigure:
    if right.working_numbers is None:
        return RightFigure(value=_figure(right.in_full), figures=None)
    figures = _typable_figures(right.working_numbers.figures)
    by_products = [figure for figure in _typable_figures(right.working_numbers.by_products) if figure not in figures]
    return RightFigure(value=_figure(right.in_full), figures=figures, by_products=by_products)


def _figures_at_points(values: AtPoints) -> Values:
    return [_figure(value) if value and _is_typable(value) else None for value in values]


def _typable_figures(values: Iterable[Interval]) -> list[Figure]:
    """Each value once, without those that are too large or too small to be typed."""
    rounded = (decimals(value, SHORT_DIGITS) for value in values)
    return list(dict.fromkeys(_figure(value) for value in rounded if _is_typable(value)))


def _is_typable(value: Decimals) -> bool:
    return value.magnitude in _TYPABLE_MAGNITUDES


def _figure(value: Decimals) -> Figure:
    units, exponent, is_exact = value.trimmed() if value.exact else value
    return f"{units}e{exponent}" if is_exact else f"{units}e{exponent}~"
