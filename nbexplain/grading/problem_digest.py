"""What makes a problem the same problem: its data and its figures. Its wording and its points play no part."""

from collections.abc import Iterator

from nbexplain.exact.decimals import significant
from nbexplain.exact.expr import Number, Step, leaves
from nbexplain.grading.item_ids import digest
from nbexplain.problem.counts import Frequencies, Moments
from nbexplain.problem.problem import Model
from nbexplain.solver.sheet import Sheet
from nbexplain.solver.workbook import Askable, Workbook
from nbexplain.tables.labels import fold

_DIGITS = 15  # by which two figures are compared


def problem_digest(workbook: Workbook) -> str:
    sheets = [(fold(part.label), _sheet_facts(part.sheet)) for part in workbook.parts if part.sheet]
    if sheets:
        return digest(sheets)
    # Open questions with no data have only their wording to tell them apart.
    wordings = [worked.exercise.wording for worked in workbook.exercises]
    wordings += [part.part.wording for part in workbook.parts]
    return digest([fold(wording.text or wording.statement or "") for wording in wordings])


def key_text(askable: Askable) -> str:
    """The right answer, as a text that changes when the answer does. An open question has none."""
    if askable.choice:
        return "|".join(sorted(map(fold, askable.choice.winners)))
    return _figure(askable.step) if askable.step else ""


def _sheet_facts(sheet: Sheet) -> list[tuple[str, ...]]:
    """Sorted, since the order of a table's rows and columns makes no other problem."""
    figures = [(name, _figure(step)) for name, step in sheet.steps.items()]
    return sorted(tuple(fold(str(part)) for part in fact) for fact in [*figures, *_counts(sheet.problem.model)])


def _counts(model: Model) -> Iterator[tuple[object, ...]]:
    """What was counted from the data, whether or not the query uses it."""
    for feature, tally in model.knowledge.items():
        for at, label in enumerate(model.classes):
            if isinstance(tally, Frequencies):
                counts = zip(tally.values, tally.counts[at].tolist(), strict=True)
                yield from ((feature, label, value, count) for value, count in counts if count)
            elif isinstance(tally, Moments):
                yield feature, label, tally.totals[at], tally.sums[at], tally.squares[at]


def _figure(step: Step) -> str:
    """A formula in unknowns has no value, so the numbers that it is written with stand for it."""
    if not step.symbolic:
        return str(significant(step, _DIGITS).trimmed())
    written = (leaf for source in (step, *step.sources) for leaf in leaves(source.formula))
    return " ".join(sorted(str(leaf.value) for leaf in written if isinstance(leaf, Number)))
