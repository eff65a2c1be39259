"""Early rounding that a student does not show: whether rounding some figures on the way gives their result."""

from collections.abc import Iterator, Mapping
from functools import lru_cache, reduce
from itertools import product

from sympy import Rational

from nbexplain.exact.decimals import of_interval
from nbexplain.exact.expr import Step
from nbexplain.exact.interval import Interval, rounded
from nbexplain.marking.alternatives import Alternatives
from nbexplain.marking.carry import Basis, Figure, Values, extent
from nbexplain.marking.depth import depth, height
from nbexplain.solver.roles import role_of, worked_inputs

_DIGITS = (2, 3, 4)  # significant ones, or decimals
_WITHIN_25 = Interval.around(Rational(3, 4)).hull(Interval.around(Rational(5, 4)))
_MOST_TRIALS = 300
_MOST_FIGURES = 60  # that are rounded one by one; more of them are only rounded all alike
_MOST_EXPONENT = 400


class Roundings:
    def __init__(self, alternatives: Alternatives) -> None:
        self.alternatives = alternatives
        self._alike: dict[tuple[Step, tuple[Step, ...]], list[Interval]] = {}

    def giving(self, window: Interval, step: Step, figures: Mapping[Step, Figure]) -> Basis | None:
        """The basis from which rounding gives a result: the key's figures, or else the student's own."""
        if not _worked(step):
            return None
        own = Basis.of(step, figures)
        # A figure that is written in full was not worked from rounded ones.
        full = {source for source, figure in figures.items() if figure.correct and _is_full(figure)}
        astray: Values = {figure.step: _gone_on_with(figure) for figure in own.figures if figure.may_differ}
        for basis, fixed in [(Basis.of(step, {}), {}), *([(own, astray)] if astray else [])]:
            exact = self.alternatives.value(step, fixed)
            if not (exact and exact.times(_WITHIN_25).meets(window)):
                continue
            layers = list(_layers(step, full.union(fixed)))
            trial = _Trial(window, step, fixed, self.alternatives)
            if any(trial.any_subset(layer, cut) for layer in layers for cut in (False, True)):
                return basis
            if not fixed and any(map(window.meets, self._all_alike(step, layers))):
                return basis
        return None

    def _all_alike(self, step: Step, layers: list[list[Step]]) -> Iterator[Interval]:
        """Every figure of the deepest layers is rounded in one way, as it is worked out."""
        for start in range(len(layers)):
            sources = sorted(dict.fromkeys(source for layer in layers[start:] for source in layer), key=height)
            for group in (tuple(sources), tuple(source for source in sources if depth(source))):
                if (step, group) not in self._alike:
                    ways = product(_DIGITS, (False, True), (False, True))
                    values = (
                        self._rounded_alike(step, group, digits, significant=significant, cut=cut)
                        for digits, significant, cut in ways
                    )
                    self._alike[step, group] = [value for value in values if value]
                yield from self._alike[step, group]

    def _rounded_alike(
        self, step: Step, sources: tuple[Step, ...], digits: int, *, significant: bool, cut: bool
    ) -> Interval | None:
        chosen: Values = {}
        for source in sources:
            value = self.alternatives.value(source, chosen)
            if value is None or not value.sign or abs(magnitude := _magnitude(value)) > _MOST_EXPONENT:
                continue
            places = digits - 1 - magnitude if significant else digits
            if places >= 0 and places + magnitude >= (0 if depth(source) <= 1 else 1):
                chosen[source] = rounded(value, places, cut=cut)
        return self.alternatives.value(step, chosen)


def _gone_on_with(figure: Figure) -> Interval:
    result = figure.answer.result
    return result.window if result.literal and result.literal.digits >= 3 else result.value


def _is_full(figure: Figure) -> bool:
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


class _Trial:
    def __init__(self, window: Interval, step: Step, fixed: Values, alternatives: Alternatives) -> None:
        self.window = window
        self.step = step
        self.fixed = fixed
        self.alternatives = alternatives
        self.left = 0  # of the trials

    def any_subset(self, layer: list[Step], cut: bool) -> bool:
        """Each figure is left as it is, or rounded to digits of its own."""
        values = {source: self.alternatives.value(source, self.fixed) for source in layer}
        options = {source: _options(value, _least_places(source), cut) for source, value in values.items() if value}
        options = {source: found for source, found in options.items() if len(found) > 1}
        if not 0 < len(options) <= _MOST_FIGURES:
            return False
        ranges = self.fixed | {source: _hull(found) for source, found in options.items()}
        self.left = _MOST_TRIALS
        if not self._search(ranges, sorted(options.items(), key=lambda item: -_spread(item[1]))):
            return False
        if self.left > 0:
            return True
        # The ways are too many to try, and so dense that all that they span has the benefit of the doubt.
        span = extent(self.step, ranges, self.alternatives, _MOST_FIGURES)
        return span is not None and span.meets(self.window)

    def _search(self, chosen: Values, undecided: list[tuple[Step, tuple[Interval, ...]]]) -> bool:
        self.left -= 1
        if self.left <= 0:
            return True
        reach = self.alternatives.value(self.step, chosen)
        if reach is None or not reach.meets(self.window):
            return False
        if not undecided:
            return True
        (source, options), *rest = undecided
        return any(self._search(chosen | {source: option}, rest) for option in options)


def _least_places(step: Step) -> int | None:
    """To which it may be rounded even if one digit is left. A score of one digit would excuse almost any posterior."""
    return {0: 1, 1: 2}.get(depth(step))


@lru_cache(maxsize=4096)
def _magnitude(value: Interval) -> int:
    return of_interval(value, 12).magnitude


@lru_cache(maxsize=4096)
def _options(value: Interval, least_places: int | None, cut: bool) -> tuple[Interval, ...]:
    if not value.sign or abs(magnitude := _magnitude(value)) > _MOST_EXPONENT:
        return (value,)
    places = {digits - 1 - magnitude for digits in _DIGITS}
    places |= {at for at in range(least_places or 2, max(_DIGITS) + 1) if at + magnitude >= (least_places is None)}
    found = (rounded(value, at, cut=cut) for at in sorted(places) if at >= 0)
    return (*dict.fromkeys(option for option in found if not option.meets(value)), value)


@lru_cache(maxsize=4096)
def _hull(options: tuple[Interval, ...]) -> Interval:
    return reduce(Interval.hull, options)


def _spread(options: tuple[Interval, ...]) -> float:
    """It only orders the search."""
    return abs(float(options[0]) / (float(options[-1]) or 1) - 1)
