"""Hidden early rounding: whether rounding some figures on the way, all to one precision, gives a student's result."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple, TypeAlias

from mpmath import mpf
from sympy import Rational

from nbexplain.exact.decimals import interval_to_significant
from nbexplain.exact.expr import Step
from nbexplain.exact.interval import Interval, round_interval
from nbexplain.marking.carry import Replacements, StudentFigure, Substitutions
from nbexplain.marking.depth import depth, height
from nbexplain.marking.matching import LEAST_DIGITS, between
from nbexplain.marking.mistaken_values import MistakenValues
from nbexplain.solver.roles import role_of, worked_inputs

_Layer: TypeAlias = list[Step]  # figures that a step can be worked from, with no others
_Rounding: TypeAlias = dict[Step, Interval]  # the rounded value of each figure that a rule changes

_PRECISIONS = (2, 3, 4)  # significant digits, or decimal places
_WITHIN_25 = between(Rational(3, 4), Rational(5, 4))  # rounding explains no larger error
_DIGITS_THAT_HIDE_MORE = 3  # a result with so many is taken to have been used unrounded
_MOST_WORK = 40_000  # for one layer: the subsets that are tried, times the figures in the layer
_MOST_FIGURES = 60  # of which any subset may be rounded; more of them are only rounded all together
_MOST_EXPONENT = 400
_DIGITS_FOR_MAGNITUDE = 12

_cached_rounded = lru_cache(maxsize=4096)(round_interval)


class _RoundingRule(NamedTuple):
    """The precision to which a student rounds."""

    digits: int
    is_significant: bool  # otherwise the digits are decimal places
    cuts: bool
    has_short_parameters: bool = False  # means and deviations have one decimal, whatever the other figures have

    def apply(self, step: Step, value: Interval) -> Interval | None:
        """The step's value rounded, or None if nobody would round it so."""
        if not value.sign or abs(magnitude := _magnitude(value)) > _MOST_EXPONENT:
            return None
        places = self.digits - 1 - magnitude if self.is_significant else self.digits
        if self.has_short_parameters and _is_parameter(step):
            places = 1
        # A score of one digit would excuse almost any posterior.
        is_too_short = depth(step) > 1 and places + magnitude + 1 < LEAST_DIGITS
        if places < 0 or is_too_short:
            return None
        short = _cached_rounded(value, places, cut=self.cuts)
        return short if short.sign else None


_RULES = [_RoundingRule(*rule) for rule in product(_PRECISIONS, (False, True), (False, True))]
_RULES_WITH_PARAMETERS = [*_RULES, *(rule._replace(has_short_parameters=True) for rule in _RULES)]


class HiddenRounding:
    """The search for roundings in the steps of one sheet."""

    def __init__(self, mistaken_values: MistakenValues) -> None:
        self._mistaken_values = mistaken_values
        self._fully_rounded: dict[tuple[Step, tuple[Step, ...]], list[Interval]] = {}

    def figures_that_give(
        self, window: Interval, step: Step, figures: Mapping[Step, StudentFigure]
    ) -> Substitutions | None:
        """The figures from which rounding brings the step into a window: the key's, or else the student's own."""
        if not _roundable_inputs(step):
            return None
        # A figure that is written in full was not worked from rounded ones.
        in_full = {source for source, figure in figures.items() if figure.is_correct and _is_written_in_full(figure)}
        if self._can_reach(window, step, in_full, {}):
            return Substitutions.of(step, {})
        students = Substitutions.of(step, figures)
        fixed: Replacements = {
            figure.step: _value_used(figure) for figure in students.figures if figure.may_differ_from_key
        }
        return students if fixed and self._can_reach(window, step, in_full, fixed) else None

    def _can_reach(self, window: Interval, step: Step, in_full: set[Step], fixed: Replacements) -> bool:
        unrounded = self._mistaken_values.value(step, fixed)
        if not (unrounded and unrounded.times(_WITHIN_25).meets(window)):
            return False
        layers = list(_layers(step, in_full.union(fixed)))
        if not fixed and any(map(window.meets, self._values_with_all_rounded(step, layers))):
            return True
        return any(_SubsetSearch(window, step, layer, fixed, self._mistaken_values).succeeds() for layer in layers)

    def _values_with_all_rounded(self, step: Step, layers: list[_Layer]) -> Iterator[Interval]:
        """The step's values when every figure of the deepest layers is rounded by one rule, as it is worked out."""
        for start in range(len(layers)):
            sources = sorted(dict.fromkeys(source for layer in layers[start:] for source in layer), key=height)
            without_parameters = (source for source in sources if not _is_parameter(source))
            for group in (tuple(sources), tuple(without_parameters)):
                if (step, group) not in self._fully_rounded:
                    values = (self._value_rounding_in_turn(step, group, rule) for rule in _rules_for(group))
                    self._fully_rounded[step, group] = [value for value in values if value]
                yield from self._fully_rounded[step, group]

    def _value_rounding_in_turn(self, step: Step, sources: tuple[Step, ...], rule: _RoundingRule) -> Interval | None:
        rounding: _Rounding = {}
        for source in sources:
            value = self._mistaken_values.value(source, rounding)
            if value and (short := rule.apply(source, value)):
                rounding[source] = short
        return self._mistaken_values.value(step, rounding)


def _is_parameter(source: Step) -> bool:
    return depth(source) == 0


def _rules_for(sources: Iterable[Step]) -> list[_RoundingRule]:
    return _RULES_WITH_PARAMETERS if any(map(_is_parameter, sources)) else _RULES


def _value_used(figure: StudentFigure) -> Interval:
    result = figure.answer.result
    return result.window if result.literal and result.literal.digits >= _DIGITS_THAT_HIDE_MORE else result.value


def _is_written_in_full(figure: StudentFigure) -> bool:
    result = figure.answer.result
    return result.literal.digits > max(_PRECISIONS) if result.literal else not result.is_decimal_arithmetic


def _roundable_inputs(step: Step) -> list[Step]:
    return [source for source in worked_inputs(step) if not role_of(source).is_given]


def _layers(step: Step, settled: set[Step]) -> Iterator[_Layer]:
    """Each set of figures that the step can be worked from, from its own inputs down to the parameters.

    The next layer has the inputs of the latest figures in their place. A `settled` figure is never replaced so.
    """
    layer = _roundable_inputs(step)
    while layer:
        yield layer
        replaceable = [source for source in layer if source not in settled and _roundable_inputs(source)]
        if not replaceable:
            return
        latest = max(map(_lateness, replaceable))
        inputs = {source: _roundable_inputs(source) for source in replaceable if _lateness(source) == latest}
        layer = list(dict.fromkeys(figure for source in layer for figure in inputs.get(source, [source])))


def _lateness(step: Step) -> tuple[int, int]:
    """Estimates and parameters are told apart by height too, since a deviation is worked from a variance."""
    return depth(step), height(step) if depth(step) <= 1 else 0


class _SubsetSearch:
    """Looks for figures of one layer which, all rounded by one rule, bring a step into a window."""

    def __init__(
        self, window: Interval, step: Step, layer: _Layer, fixed: Replacements, mistaken_values: MistakenValues
    ) -> None:
        self.window = window
        self.step = step
        self.fixed = fixed
        self.mistaken_values = mistaken_values
        self.unrounded = {source: value for source in layer if (value := mistaken_values.value(source, fixed))}
        self.trials_left = _MOST_WORK // len(layer)

    def succeeds(self) -> bool:
        roundings = [rounding for rounding in self._roundings() if self._is_in_reach(rounding)]
        if any(self._is_in_window(self._value(rounding)) for rounding in roundings):
            return True
        return any(self._some_subset_succeeds(rounding) for rounding in roundings if len(rounding) <= _MOST_FIGURES)

    def _roundings(self) -> list[_Rounding]:
        """For each rule, the figures that it changes. Rules that have the same effect count once."""
        roundings = []
        for rule in _rules_for(self.unrounded):
            rounding = {}
            for source, value in self.unrounded.items():
                short = rule.apply(source, value)
                if short and not short.meets(value):
                    rounding[source] = short
            if rounding and rounding not in roundings:
                roundings.append(rounding)
        return roundings

    def _is_in_reach(self, rounding: _Rounding) -> bool:
        """One evaluation, with each figure anywhere between rounded and not, rules out most rules."""
        ranges = {source: short.hull(self.unrounded[source]) for source, short in rounding.items()}
        return self._is_in_window(self._value(ranges))

    def _some_subset_succeeds(self, rounding: _Rounding) -> bool:
        """Decides the figures in turn, and gives up a branch whose lowest and highest results miss the window."""

        @cache
        def value_with(subset: frozenset[Step]) -> Interval | None:
            self.trials_left -= 1
            return self._value({source: rounding[source] for source in subset})

        def search(subset: frozenset[Step], undecided: list[Step]) -> bool:
            lowest = value_with(subset.union(source for source in undecided if effects[source] < 0))
            highest = value_with(subset.union(source for source in undecided if effects[source] > 0))
            if self._is_in_window(lowest) or self._is_in_window(highest):
                return True
            may_succeed = lowest and highest and self._is_in_window(lowest.hull(highest))
            if not (may_succeed and undecided and self.trials_left > 0):
                return False
            return search(subset | {undecided[0]}, undecided[1:]) or search(subset, undecided[1:])

        if self.trials_left <= 0 or (none_rounded := value_with(frozenset())) is None:
            return False
        one_rounded = {source: value_with(frozenset([source])) for source in rounding}
        effects = {source: mpf(value.low) - mpf(none_rounded.low) for source, value in one_rounded.items() if value}
        largest_first = sorted(effects, key=lambda source: -abs(effects[source]))
        return any(map(self._is_in_window, one_rounded.values())) or search(frozenset(), largest_first)

    def _value(self, rounding: _Rounding) -> Interval | None:
        return self.mistaken_values.value(self.step, self.fixed | rounding)

    def _is_in_window(self, value: Interval | None) -> bool:
        return value is not None and value.meets(self.window)


@lru_cache(maxsize=4096)
def _magnitude(value: Interval) -> int:
    return interval_to_significant(value, _DIGITS_FOR_MAGNITUDE).magnitude
