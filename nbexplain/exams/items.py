"""The questions of one variant as a plain list, which the paper, the key, Moodle and the practice page all print.

An item holds what the marker knows of its answer, so that no exporter needs the marker.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from sympy import Rational

from nbexplain.exact.expr import Expr, Step
from nbexplain.exams.item_values import FigureValues, FormulaValues, figure_values, formula_values
from nbexplain.marking.marker import Marker
from nbexplain.solver.workbook import Askable, WorkedPart


@dataclass(frozen=True, eq=False)
class Item:
    """One numbered question, which asks for a step, a choice among labels, or an open answer."""

    askable: Askable
    number: str  # 3, b.3 or 2.b.3
    points: Rational
    values: FigureValues | FormulaValues | None  # the key and each mistake's value; a choice has its own winners
    uses: Mapping[Step, str]  # the earlier items that the answer is worked from: the name of each, by its step

    @property
    def name(self) -> str:
        return self.askable.name

    @property
    def step(self) -> Step | None:
        return self.askable.step

    @property
    def formula(self) -> Expr | None:
        """The answer as a formula over the steps in `uses`. Any other step in it stands for its own formula."""
        if self.step is None or self.step in self.uses:  # an earlier part may have asked for the same step
            return self.step
        return self.step.formula


@dataclass(frozen=True, eq=False)
class ItemList:
    """A variant's items, in the order of the paper."""

    items: tuple[Item, ...]
    digits: Mapping[WorkedPart, int | None]  # the significant digits that each part requires, if it says

    def of_part(self, part: WorkedPart) -> list[Item]:
        return [item for item in self.items if item.askable.part is part]


def list_items(marker: Marker, *, thorough: bool = False) -> ItemList:
    """`thorough` adds the costly values that only a page which marks typed working needs. See `item_of`."""
    workbook, scheme = marker.workbook, marker.scheme
    items = []
    names_by_problem: dict[int | None, dict[Step, str]] = defaultdict(dict)
    for askable in filter(None, map(workbook.find, scheme.numbers)):
        earlier = names_by_problem[askable.part.number]
        items.append(item_of(marker, askable, earlier, thorough=thorough))
        if askable.step:
            earlier[askable.step] = askable.name
    return ItemList(tuple(items), {part: scheme.rules[part.label].digits for part in workbook.parts})


def item_of(marker: Marker, askable: Askable, earlier: Mapping[Step, str], *, thorough: bool) -> Item:
    """The item for one question. `earlier` names the steps that its problem has already asked for.

    Only a `thorough` item has the unlikely mistakes, the numbers that working may use, and a formula's values.
    """
    step = askable.step
    values: FigureValues | FormulaValues | None = None
    if step and not step.symbolic:
        values = figure_values(marker.judges[askable.part], step, thorough=thorough)
    elif step and thorough:
        values = formula_values(marker.judges[askable.part], step)
    number = marker.scheme.numbers.get(askable.name, "")
    return Item(askable, number, marker.scheme.worth(askable.name), values, _nearest_items(askable, earlier))


def _nearest_items(askable: Askable, earlier: Mapping[Step, str]) -> dict[Step, str]:
    """The earlier items that an answer rests on directly, or through steps that are not asked."""
    waiting = list(askable.choice.compared_steps) if askable.choice else list(filter(None, [askable.step]))
    reached = set(waiting)
    while waiting:
        step = waiting.pop()
        if step not in earlier:
            waiting += (source for source in step.inputs if source not in reached)
            reached.update(step.inputs)
    return {step: name for step, name in earlier.items() if step in reached}
