"""The other values that a step can come to: by a named mistake, or by rounding on the way."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import combinations
from typing import NamedTuple, TypeAlias

from sympy import Rational

from nbexplain.exact.expr import Expr, Step
from nbexplain.exact.interval import Interval, enclose, rounded
from nbexplain.marking.mistakes import CATALOGUE, OWN_STEP_ONLY, Ways
from nbexplain.solver.sheet import Sheet

Changes: TypeAlias = Mapping[Step, Expr | Interval]
_MOST_SOURCES = 400  # of a step whose mistakes are tried in pairs
_MOST_SLIPS = 25


class Slip(NamedTuple):
    """A named mistake, made in one way."""

    name: str
    way: Hashable
    changes: dict[Step, Expr]


class Alternatives:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._rewrites: dict[Step, list[tuple[str, Ways]]] = {}
        self._slips: dict[Step, list[Slip]] = {}
        self._slipped: dict[Step, list[Interval | None]] = {}
        self._mistaken: dict[tuple[Step, bool], list[tuple[tuple[Slip, ...], Interval]]] = {}
        self._roundings: dict[Step, list[Interval]] = {}

    def value(self, step: Step, changes: Changes | None = None) -> Interval | None:
        try:
            return enclose(step, self.sheet.bits, changes)
        except ArithmeticError:  # such as the posterior when a mistake makes every score 0
            return None

    def key(self, step: Step) -> Interval:
        return enclose(step, self.sheet.bits)

    def slips(self, step: Step) -> list[Slip]:
        """Each mistake that bears on a step, made wherever it can be on the way to it."""
        if step not in self._slips:
            found: dict[tuple[str, Hashable], dict[Step, Expr]] = defaultdict(dict)
            for site in (step, *self._named_sources(step)):
                for name, ways in self._ways(site):
                    for way, formula in ways.items() if site is step or name not in OWN_STEP_ONLY else ():
                        found[name, way][site] = formula
            order = list(CATALOGUE)
            ranked = sorted(found.items(), key=lambda item: order.index(item[0][0]))
            self._slips[step] = [Slip(name, way, changes) for (name, way), changes in ranked]
        return self._slips[step]

    def slipped(self, step: Step) -> Iterator[tuple[Slip, Interval | None]]:
        """The step's value under each mistake, worked out only as far as it is asked for."""
        values = self._slipped.setdefault(step, [])
        for at, slip in enumerate(self.slips(step)):
            if at == len(values):
                values.append(self.value(step, slip.changes))
            yield slip, values[at]

    def mistaken(self, step: Step, *, far_fetched: bool = False) -> list[tuple[tuple[Slip, ...], Interval]]:
        """The wrong values that a mistake gives; or, far-fetched, a pair of mistakes or one made in one place only."""
        if (step, far_fetched) not in self._mistaken:
            values: Iterable[tuple[tuple[Slip, ...], Interval | None]]
            if far_fetched:
                values = (
                    (group, self.value(step, group[0].changes | group[-1].changes)) for group in self._far_fetched(step)
                )
            else:
                values = (((slip,), value) for slip, value in self.slipped(step))
            key = self.key(step)
            self._mistaken[step, far_fetched] = [(g, value) for g, value in values if value and not value.meets(key)]
        return self._mistaken[step, far_fetched]

    def _far_fetched(self, step: Step) -> Iterator[tuple[Slip, ...]]:
        slips = [group[0] for group, _ in self.mistaken(step) if group[0].name not in OWN_STEP_ONLY]
        if len(step.sources) > _MOST_SOURCES or len(slips) > _MOST_SLIPS:
            return
        for name, way, changes in slips:
            yield from ((Slip(name, way, {site: formula}),) for site, formula in changes.items() if len(changes) > 1)
        for a, b in combinations(slips, 2):
            if a.name != b.name and a.changes.keys().isdisjoint(b.changes):
                yield a, b

    def roundings(self, step: Step) -> list[Interval]:
        """What the step comes to if its factors are rounded, or cut off, to a few decimals."""
        if step not in self._roundings:
            sources = self._named_sources(step)
            factors = [source for source in sources if source in self._homes.get(source, self.sheet).cells]
            priors, parameters, scores, posteriors = (
                [source for source in sources if source.role in roles]
                for roles in [("prior",), ("mean", "sd"), ("score", "evidence"), ("posterior",)]
            )
            groups = [factors, factors + priors, priors, scores, factors + priors + scores, posteriors]
            plans = {(tuple(group), places) for group in groups for places in (2, 3, 4)}
            plans |= {(tuple(parameters), places) for places in (1, 2, 3, 4)}
            values = (self._rounded(step, *plan, cut) for plan in plans if plan[0] for cut in (False, True))
            self._roundings[step] = [value for value in values if value and value.sign]
        return self._roundings[step]

    def _rounded(self, step: Step, sources: tuple[Step, ...], places: int, cut: bool) -> Interval | None:
        changes: dict[Step, Interval] = {}
        two_digits = Interval.around(Rational(10, 10**places))
        for source in sources:
            value = self.value(source, changes) if source.role in ("score", "evidence") else self.key(source)
            if value is None or (source.role == "score" and value.sign and value.below(two_digits)):
                return None  # a score of one digit would excuse almost any posterior
            changes[source] = rounded(value, places, cut=cut)
        return self.value(step, changes)

    def _named_sources(self, step: Step) -> list[Step]:
        unqueried = [source for source in step.sources if source not in self._homes and source.role == "variance"]
        return [*unqueried, *(source for source in self._homes if source in step.sources)]

    @cached_property
    def _homes(self) -> dict[Step, Sheet]:
        """Each named step, after those that it uses, and its sheet: an update rests on the steps of earlier ones."""
        sheets = [self.sheet]
        while sheets[0].after:
            sheets.insert(0, sheets[0].after)
        return {step: sheet for sheet in sheets for step in sheet.steps.values()}

    def _ways(self, step: Step) -> list[tuple[str, Ways]]:
        if step not in self._rewrites:
            self._rewrites[step] = [
                (name, ways)
                for name, rewrite in CATALOGUE.items()
                if (ways := rewrite(self._homes.get(step, self.sheet), step))
            ]
        return self._rewrites[step]
