"""The other values that a step can come to by a named mistake."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import combinations
from typing import NamedTuple, TypeAlias

from nbexplain.exact.expr import Expr, Step
from nbexplain.exact.interval import Interval, enclose
from nbexplain.marking.complements import complements
from nbexplain.marking.mistake_registry import MistakeFinder, mistake_registry
from nbexplain.marking.mistakes import ARITHMETIC_SLIP
from nbexplain.solver.roles import role_of
from nbexplain.solver.sheet import Sheet

_MOST_SOURCES = 400  # of a step whose long shots and pairs of mistakes are tried
_MOST_TO_PAIR = 35  # mistakes of one step


class MistakeInstance(NamedTuple):
    """A named mistake, made in one way: `missing-factor`, say, with the second factor left out."""

    name: str
    way: Hashable
    changes: dict[Step, Expr]  # the other formula of each step that it is made in

    @property
    def identity(self) -> tuple[str, Hashable]:
        """What is the same when the mistake is made again on the way to another step."""
        return self.name, self.way


SLIP_IN_ARITHMETIC = MistakeInstance(ARITHMETIC_SLIP, 0, {})


class Explanation(NamedTuple):
    """A value of a step, and the mistake that gives it, or the two that do together."""

    mistakes: tuple[MistakeInstance, ...]
    value: Interval

    @property
    def is_pair(self) -> bool:
        return len(self.mistakes) > 1

    @property
    def changes(self) -> dict[Step, Expr]:
        return _changes_of(self.mistakes)


_Candidate: TypeAlias = tuple[tuple[MistakeInstance, ...], Interval | None]  # a mistake may leave a step with no value


class MistakenValues:
    """Evaluates the steps of one sheet: as in the key, with some steps replaced, or under each mistake.

    Every script is tried against the same mistakes, so all that is worked out for a step is kept.
    """

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._registry = mistake_registry(sheet.question_types)
        self._finder = MistakeFinder(self._sheet_of)
        self._instances: dict[Step, list[MistakeInstance]] = {}
        self._instance_values: dict[Step, list[Interval | None]] = {}
        self._long_shots: dict[Step, list[MistakeInstance]] = {}
        self._single: dict[Step, list[Explanation]] = {}
        self._far_fetched: dict[Step, list[Explanation]] = {}
        self._own_long_shots: dict[Step, list[Explanation]] = {}
        self._complements: dict[Step, list[Step]] = {}

    def key(self, step: Step) -> Interval:
        return enclose(step, self.sheet.bits)

    def value(self, expr: Expr, replacements: Mapping[Step, Expr | Interval] | None = None) -> Interval | None:
        """None if there is no value, as for the posterior when a mistake makes every score 0."""
        try:
            return enclose(expr, self.sheet.bits, replacements)
        except ArithmeticError:
            return None

    def complements(self, step: Step) -> list[Step]:
        if step not in self._complements:
            self._complements[step] = complements(self._sheet_of(step), step)
        return self._complements[step]

    # The mistakes that bear on a step

    def instances(self, step: Step) -> list[MistakeInstance]:
        """Each way of each usual mistake that bears on a step, made wherever it can be on the way to it."""
        if step not in self._instances:
            self._instances[step] = self._find_instances(step, long_shots=False)
        return self._instances[step]

    def long_shots(self, step: Step) -> list[MistakeInstance]:
        """Each way of the mistakes that have so many ways that one of them often fits by chance."""
        if step not in self._long_shots:
            is_small = len(step.sources) <= _MOST_SOURCES
            self._long_shots[step] = self._find_instances(step, long_shots=True) if is_small else []
        return self._long_shots[step]

    def is_own_step_only(self, mistake: MistakeInstance) -> bool:
        """Whether the mistake is named only in the step that is asked, and never in an omitted one."""
        return self._registry[mistake.name].own_step_only

    def made_again(self, mistake: MistakeInstance, step: Step) -> dict[Step, Expr]:
        """The changes of a mistake that was made elsewhere, when it is made in the same way on the way to a step."""
        candidates = (*self.instances(step), *self.long_shots(step))
        return next((other.changes for other in candidates if other.identity == mistake.identity), {})

    # The values that they give

    def instance_values(self, step: Step) -> Iterator[tuple[MistakeInstance, Interval | None]]:
        """The step's value under each usual mistake, worked out only as far as it is asked for. It may be the key."""
        values = self._instance_values.setdefault(step, [])
        for position, mistake in enumerate(self.instances(step)):
            if position == len(values):
                values.append(self._value_under(mistake, step))
            yield mistake, values[position]

    def wrong_values(self, step: Step) -> list[Explanation]:
        """The wrong values that one usual mistake gives."""
        if step not in self._single:
            candidates = (((mistake,), value) for mistake, value in self.instance_values(step))
            self._single[step] = self._other_than_the_key(step, candidates)
        return self._single[step]

    def far_fetched_values(self, step: Step) -> list[Explanation]:
        """The wrong values of a pair of mistakes, or of one that is made in only one of the places where it can be."""
        if step not in self._far_fetched:
            candidates = ((group, self.value(step, _changes_of(group))) for group in self._far_fetched_groups(step))
            self._far_fetched[step] = self._other_than_the_key(step, candidates)
        return self._far_fetched[step]

    def neighbouring_values(self, step: Step) -> list[Explanation]:
        """The values of the long shots that are made in the step itself, such as a neighbouring cell's."""
        if step.role == "prior":  # asked alone, 1 − p is the other class's prior, and is named so
            return []
        if step not in self._own_long_shots:
            mistakes = (mistake for mistake in self.long_shots(step) if step in mistake.changes)
            values = ((mistake, self.value(step, mistake.changes)) for mistake in mistakes)
            self._own_long_shots[step] = [Explanation((mistake,), value) for mistake, value in values if value]
        return self._own_long_shots[step]

    def _other_than_the_key(self, step: Step, candidates: Iterable[_Candidate]) -> list[Explanation]:
        key = self.key(step)
        return [Explanation(mistakes, value) for mistakes, value in candidates if value and not value.meets(key)]

    def _value_under(self, mistake: MistakeInstance, step: Step) -> Interval | None:
        """A posterior keeps its value under each mistake, so that an update need not work the earlier parts again."""
        if self.is_own_step_only(mistake):
            return self.value(step, mistake.changes)
        identity = mistake.identity
        posteriors = self.sheet.after.posteriors if self.sheet.after else []
        earlier = {posterior: posterior.memo[identity] for posterior in posteriors if identity in posterior.memo}
        value = self.value(step, {**mistake.changes, **earlier})
        if value and step.role == "posterior":
            step.memo[identity] = value
        return value

    def _far_fetched_groups(self, step: Step) -> Iterator[tuple[MistakeInstance, ...]]:
        mistakes = [mistake for (mistake,), _ in self.wrong_values(step) if not self.is_own_step_only(mistake)]
        if len(step.sources) > _MOST_SOURCES or len(mistakes) > _MOST_TO_PAIR:
            return
        for mistake in mistakes:
            for site, formula in mistake.changes.items() if len(mistake.changes) > 1 else ():
                yield (mistake._replace(changes={site: formula}),)
        for first, second in combinations(mistakes, 2):
            if first.name != second.name and first.changes.keys().isdisjoint(second.changes):
                yield first, second

    # Where they can be made

    def _find_instances(self, step: Step, *, long_shots: bool) -> list[MistakeInstance]:
        ways = self._finder.changes(step, self._named_sources(step), long_shots=long_shots)
        return [MistakeInstance(name, way, changes) for (name, way), changes in ways.items()]

    def _named_sources(self, step: Step) -> list[Step]:
        """The earlier steps that a mistake can be made in: those outside the usual working, and then those in it."""
        outside = (source for source in step.sources if source not in self._sheets and not role_of(source).is_given)
        inside = (source for source in self._sheets if source in step.sources)
        return [*sorted(outside, key=lambda source: source.name), *inside]

    def _sheet_of(self, step: Step) -> Sheet:
        return self._sheets.get(step, self.sheet)

    @cached_property
    def _sheets(self) -> dict[Step, Sheet]:
        """Each named step, after those that it uses, and its sheet: an update rests on the steps of earlier ones."""
        sheets = [self.sheet]
        while sheets[0].after:
            sheets.insert(0, sheets[0].after)
        return {step: sheet for sheet in sheets for step in sheet.steps.values()}


def _changes_of(mistakes: Iterable[MistakeInstance]) -> dict[Step, Expr]:
    return {site: formula for mistake in mistakes for site, formula in mistake.changes.items()}
