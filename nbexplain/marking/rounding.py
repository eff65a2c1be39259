"""Early rounding that a student does not show: whether rounding some figures on the way gives their result."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from mpmath import mpf
from sympy import Rational

from nbexplain.exact.decimals import of_interval
from nbexplain.exact.expr import Step
from nbexplain.exact.interval import Interval, rounded
from nbexplain.marking.carry import StudentFigure, Substitutions, Values
from nbexplain.marking.depth import depth, height
from nbexplain.marking.mistaken_values import MistakenValues
from nbexplain.solver.roles import role_of, worked_inputs

_DIGITS = (2, 3, 4)  # significant ones, or decimals
_WITHIN_25 = Interval.around(Rational(3, 4)).hull(Interval.around(Rational(5, 4)))
_MOST_WORK = 40_000  # for one layer: the subsets that are tried, times the figures in the layer
_MOST_FIGURES = 60  # of which any subset may be rounded; more of them are only rounded all together
_MOST_EXPONENT = 400


class _RoundingRule(NamedTuple):
    """The precision to which a student rounds."""

    digits: int
    is_significant: bool  # otherwise the digits are decimal places
    cuts: bool
    has_short_parameters: bool = False  # means and deviations have one decimal, whatever the other figures have

    def applied(self, step: Step, value: Interval) -> Interval | None:
        """The step's value rounded, or None if nobody would round it so."""
        if not value.sign or abs(magnitude := _magnitude(value)) > _MOST_EXPONENT:
            return None
        places = self.digits - 1 - magnitude if self.is_significant else self.digits
        if self.has_short_parameters and depth(step) == 0:
            places = 1
        digits_left = places + magnitude + 1
        if places < 0 or (
            depth(step) > 1 and digits_left < 2
        ):  # a score of one digit would excuse almost any posterior
            return None
        short = _rounded(value, places, cut=self.cuts)
        return short if short.sign else None


_RULES = [_RoundingRule(digits, *flags) for digits in _DIGITS for flags in product((False, True), repeat=2)]
_RULES_FOR_PARAMETERS = [*_RULES, *(rule._replace(has_short_parameters=True) for rule in _RULES)]
_rounded = lru_cache(maxsize=4096)(rounded)


class Roundings:
    def __init__(self, alternatives: MistakenValues) -> None:
        self.alternatives = alternatives
        self._alike: dict[tuple[Step, tuple[Step, ...]], list[Interval]] = {}

    def giving(self, window: Interval, step: Step, figures: Mapping[Step, StudentFigure]) -> Substitutions | None:
        """The basis from which rounding gives a result: the key's figures, or else the student's own."""
        if not _worked(step):
            return None
        students = Substitutions.of(step, figures)
        # A figure that is written in full was not worked from rounded ones.
        full = {source for source, figure in figures.items() if figure.correct and _is_full(figure)}
        differing: Values = {figure.step: _gone_on_with(figure) for figure in students.figures if figure.may_differ}
        for substitutions, fixed in [(Substitutions.of(step, {}), {}), *([(students, differing)] if differing else [])]:
            exact = self.alternatives.value(step, fixed)
            if not (exact and exact.times(_WITHIN_25).meets(window)):
                continue
            layers = list(_layers(step, full.union(fixed)))
            if not fixed and any(map(window.meets, self._all_rounded(step, layers))):
                return substitutions
            if any(_SubsetSearch(window, step, layer, fixed, self.alternatives).succeeds() for layer in layers):
                return substitutions
        return None

    def _all_rounded(self, step: Step, layers: list[list[Step]]) -> Iterator[Interval]:
        """The step's values when every figure of the deepest layers is rounded by one rule, as it is worked out."""
        for start in range(len(layers)):
            sources = sorted(dict.fromkeys(source for layer in layers[start:] for source in layer), key=height)
            for group in (tuple(sources), tuple(source for source in sources if depth(source))):
                if (step, group) not in self._alike:
                    values = (self._rounded_in_turn(step, group, rule) for rule in _rules_for(group))
                    self._alike[step, group] = [value for value in values if value]
                yield from self._alike[step, group]

    def _rounded_in_turn(self, step: Step, sources: tuple[Step, ...], rule: _RoundingRule) -> Interval | None:
        chosen: Values = {}
        for source in sources:
            if (value := self.alternatives.value(source, chosen)) and (short := rule.applied(source, value)):
                chosen[source] = short
        return self.alternatives.value(step, chosen)


def _rules_for(sources: Iterable[Step]) -> list[_RoundingRule]:
    return _RULES if all(map(depth, sources)) else _RULES_FOR_PARAMETERS


def _gone_on_with(figure: StudentFigure) -> Interval:
    result = figure.answer.result
    return result.window if result.literal and result.literal.digits >= 3 else result.value


def _is_full(figure: StudentFigure) -> bool:
    result = figure.answer.result
    return result.literal.digits > max(_DIGITS) if result.literal else not result.is_rough


def _layers(step: Step, settled: set[Step]) -> Iterator[list[Step]]:
    """Each set of figures that the step can be worked from, from its own inputs down to the parameters."""
    layer = _worked(step)
    while layer:
        yield layer
        deeper = [source for source in layer if source not in settled and _worked(source)]
        if not deeper:
            return
        last = max((depth(source), height(source)) if depth(source) <= 1 else (depth(source), 0) for source in deeper)
        opened = [source for source in deeper if depth(source) == last[0] and height(source) >= last[1]]
        layer = list(dict.fromkeys(new for old in layer for new in (_worked(old) if old in opened else [old])))


def _worked(step: Step) -> list[Step]:
    return [source for source in worked_inputs(step) if not role_of(source).is_given]


class _SubsetSearch:
    """Looks for figures of one layer which, all rounded by one rule, bring a step into a window."""

    def __init__(
        self, window: Interval, step: Step, layer: list[Step], fixed: Values, alternatives: MistakenValues
    ) -> None:
        self.window = window
        self.step = step
        self.fixed = fixed
        self.alternatives = alternatives
        self.figures = {source: value for source in layer if (value := alternatives.value(source, fixed))}
        self.trials_left = _MOST_WORK // len(layer)

    def succeeds(self) -> bool:
        roundings = [rounding for rounding in self._roundings() if self._is_in_reach(rounding)]
        if any(self._meets(self._value(rounding)) for rounding in roundings):
            return True
        return any(self._some_subset(rounding) for rounding in roundings if len(rounding) <= _MOST_FIGURES)

    def _roundings(self) -> Iterator[dict[Step, Interval]]:
        """For each rule, the figures that it changes. Rules that have the same effect count once."""
        seen = []
        for rule in _rules_for(self.figures):
            rounding = {
                source: short
                for source, value in self.figures.items()
                if (short := rule.applied(source, value)) and not short.meets(value)
            }
            if rounding and rounding not in seen:
                seen.append(rounding)
                yield rounding

    def _is_in_reach(self, rounding: dict[Step, Interval]) -> bool:
        """One evaluation, on ranges, rules out most rules."""
        return self._meets(
            self._value({source: short.hull(self.figures[source]) for source, short in rounding.items()})
        )

    def _some_subset(self, rounding: dict[Step, Interval]) -> bool:
        """Decides the figures in turn, and gives up a branch whose lowest and highest results miss the window."""

        @cache
        def value_with(subset: frozenset[Step]) -> Interval | None:
            self.trials_left -= 1
            return self._value({source: rounding[source] for source in subset})

        def search(subset: frozenset[Step], undecided: list[Step]) -> bool:
            lowest = value_with(subset.union(source for source in undecided if effects[source] < 0))
            highest = value_with(subset.union(source for source in undecided if effects[source] > 0))
            if self._meets(lowest) or self._meets(highest):
                return True
            if not (undecided and self.trials_left > 0 and lowest and highest and self._meets(lowest.hull(highest))):
                return False
            return search(subset | {undecided[0]}, undecided[1:]) or search(subset, undecided[1:])

        if self.trials_left <= 0 or (unrounded := value_with(frozenset())) is None:
            return False
        alone = {source: value_with(frozenset([source])) for source in rounding}
        effects = {source: mpf(value.low) - mpf(unrounded.low) for source, value in alone.items() if value}
        largest_first = sorted(effects, key=lambda source: -abs(effects[source]))
        return any(map(self._meets, alone.values())) or search(frozenset(), largest_first)

    def _value(self, rounding: dict[Step, Interval]) -> Interval | None:
        return self.alternatives.value(self.step, self.fixed | rounding)

    def _meets(self, value: Interval | None) -> bool:
        return value is not None and value.meets(self.window)


@lru_cache(maxsize=4096)
def _magnitude(value: Interval) -> int:
    return of_interval(value, 12).magnitude
