"""The other values that a step can come to by a named mistake."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import combinations
from typing import NamedTuple, TypeAlias

from nbexplain.exact.expr import Expr, Step
from nbexplain.exact.interval import Interval, enclose
from nbexplain.marking.complements import complements
from nbexplain.marking.mistakes import CATALOGUE, LONG_SHOTS, OWN_STEP_ONLY, Rewrite, Ways
from nbexplain.solver.roles import role_of
from nbexplain.solver.sheet import Sheet

Changes: TypeAlias = Mapping[Step, Expr | Interval]
_MOST_SOURCES = 400  # of a step whose mistakes are tried in pairs
_MOST_SLIPS = 35


class MistakeInstance(NamedTuple):
    """A named mistake, made in one way."""

    name: str
    way: Hashable
    changes: dict[Step, Expr]


class MistakenValues:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._ways: dict[tuple[Step, bool], dict[str, Ways]] = {}
        self._slips: dict[Step, list[MistakeInstance]] = {}
        self._slipped: dict[Step, list[Interval | None]] = {}
        self._mistaken: dict[tuple[Step, bool], list[tuple[tuple[MistakeInstance, ...], Interval]]] = {}
        self._neighbours: dict[Step, list[tuple[tuple[MistakeInstance, ...], Interval]]] = {}
        self._complements: dict[Step, list[Step]] = {}
        self._long_shots: dict[Step, list[MistakeInstance]] = {}

    def value(self, step: Expr, changes: Changes | None = None) -> Interval | None:
        try:
            return enclose(step, self.sheet.bits, changes)
        except ArithmeticError:  # such as the posterior when a mistake makes every score 0
            return None

    def key(self, step: Step) -> Interval:
        return enclose(step, self.sheet.bits)

    def slips(self, step: Step) -> list[MistakeInstance]:
        """Each mistake that bears on a step, made wherever it can be on the way to it."""
        if step not in self._slips:
            self._slips[step] = self._made(step, CATALOGUE)
        return self._slips[step]

    def long_shots(self, step: Step) -> list[MistakeInstance]:
        if step not in self._long_shots:
            self._long_shots[step] = self._made(step, LONG_SHOTS) if len(step.sources) <= _MOST_SOURCES else []
        return self._long_shots[step]

    def neighbours(self, step: Step) -> list[tuple[tuple[MistakeInstance, ...], Interval]]:
        """The wrong values of the long shots that are made in the step itself."""
        if step.role == "prior":  # asked alone, 1 − p is the other class's prior, and is named so
            return []
        if step not in self._neighbours:
            own = ((slip, self.value(step, slip.changes)) for slip in self.long_shots(step) if step in slip.changes)
            self._neighbours[step] = [((slip,), value) for slip, value in own if value]
        return self._neighbours[step]

    def again(self, slip: MistakeInstance, step: Step) -> dict[Step, Expr]:
        """The changes of a mistake that was made elsewhere, when it is made in the same way on the way to a step."""
        alike = (other for other in (*self.slips(step), *self.long_shots(step)) if other[:2] == slip[:2])
        return next((other.changes for other in alike), {})

    def slipped(self, step: Step) -> Iterator[tuple[MistakeInstance, Interval | None]]:
        """The step's value under each mistake, worked out only as far as it is asked for."""
        values = self._slipped.setdefault(step, [])
        for at, slip in enumerate(self.slips(step)):
            if at == len(values):
                values.append(self._slipped_value(step, slip))
            yield slip, values[at]

    def _slipped_value(self, step: Step, slip: MistakeInstance) -> Interval | None:
        """A posterior keeps its value under each mistake, so that an update need not work the earlier parts again."""
        if slip.name in OWN_STEP_ONLY:
            return self.value(step, slip.changes)
        key = slip.name, slip.way
        earlier = self.sheet.after.posteriors if self.sheet.after else []
        carried: Changes = {posterior: posterior.memo[key] for posterior in earlier if key in posterior.memo}
        value = self.value(step, {**slip.changes, **carried})
        if value and step.role == "posterior":
            step.memo[key] = value
        return value

    def mistaken(self, step: Step, *, far_fetched: bool = False) -> list[tuple[tuple[MistakeInstance, ...], Interval]]:
        """The wrong values that a mistake gives; or, far-fetched, a pair of mistakes or one made in one place only."""
        if (step, far_fetched) not in self._mistaken:
            values: Iterable[tuple[tuple[MistakeInstance, ...], Interval | None]]
            if far_fetched:
                values = (
                    (group, self.value(step, group[0].changes | group[-1].changes)) for group in self._far_fetched(step)
                )
            else:
                values = (((slip,), value) for slip, value in self.slipped(step))
            key = self.key(step)
            self._mistaken[step, far_fetched] = [(g, value) for g, value in values if value and not value.meets(key)]
        return self._mistaken[step, far_fetched]

    def _far_fetched(self, step: Step) -> Iterator[tuple[MistakeInstance, ...]]:
        slips = [group[0] for group, _ in self.mistaken(step) if group[0].name not in OWN_STEP_ONLY]
        if len(step.sources) > _MOST_SOURCES or len(slips) > _MOST_SLIPS:
            return
        for name, way, changes in slips:
            yield from (
                (MistakeInstance(name, way, {site: formula}),) for site, formula in changes.items() if len(changes) > 1
            )
        for a, b in combinations(slips, 2):
            if a.name != b.name and a.changes.keys().isdisjoint(b.changes):
                yield a, b

    def _named_sources(self, step: Step) -> list[Step]:
        named = (source for source in step.sources if source not in self._homes and not role_of(source).is_given)
        unqueried = sorted(named, key=lambda source: source.name)
        return [*unqueried, *(source for source in self._homes if source in step.sources)]

    def complements(self, step: Step) -> list[Step]:
        if step not in self._complements:
            self._complements[step] = complements(self.home(step), step)
        return self._complements[step]

    def home(self, step: Step) -> Sheet:
        return self._homes.get(step, self.sheet)

    @cached_property
    def _homes(self) -> dict[Step, Sheet]:
        """Each named step, after those that it uses, and its sheet: an update rests on the steps of earlier ones."""
        sheets = [self.sheet]
        while sheets[0].after:
            sheets.insert(0, sheets[0].after)
        return {step: sheet for sheet in sheets for step in sheet.steps.values()}

    def _made(self, step: Step, catalogue: Mapping[str, Rewrite]) -> list[MistakeInstance]:
        found: dict[tuple[str, Hashable], dict[Step, Expr]] = defaultdict(dict)
        sites = (step, *self._named_sources(step))
        for site in (site for site in sites if role_of(site).kind) if catalogue is CATALOGUE else ():
            for name, ways in self.home(site).kind(role_of(site).kind).mistakes(site).items():
                for way, formula in ways.items():
                    found[name, way][site] = formula
        made: dict[str, list[tuple[Step, Ways]]] = {name: [] for name in catalogue}
        for site in (site for site in sites if not role_of(site).kind):
            for name, ways in self._ways_in(site, catalogue).items():
                made[name].append((site, ways))
        for name in OWN_STEP_ONLY.intersection(catalogue):
            made[name] = [(step, catalogue[name](self.home(step), step))]
        for name, own in made.items():
            for site, ways in own:
                for way, formula in ways.items():
                    found[name, way][site] = formula
        return [MistakeInstance(name, way, changes) for (name, way), changes in found.items()]

    def _ways_in(self, site: Step, catalogue: Mapping[str, Rewrite]) -> dict[str, Ways]:
        """Of the few mistakes that can be made in a step, and carried into later ones."""
        key = site, catalogue is CATALOGUE
        if key not in self._ways:
            sheet = self.home(site)
            tried = ((name, rewrite(sheet, site)) for name, rewrite in catalogue.items() if name not in OWN_STEP_ONLY)
            self._ways[key] = {name: ways for name, ways in tried if ways}
        return self._ways[key]
