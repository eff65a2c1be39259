"""What a variant's own figures must be like, part by part, for it to be fair and to keep the exercise's point."""

from collections.abc import Iterator
from typing import NamedTuple

from nbexplain.exact.closed import fraction
from nbexplain.exact.expr import ONE, Step, number, total
from nbexplain.exact.order import compare, is_zero, sign
from nbexplain.exams.collisions import newest_features
from nbexplain.exams.favoured_classes import holds
from nbexplain.exams.original import OriginalProblem
from nbexplain.exams.round_random import RoundRandom
from nbexplain.problem.counts import Frequencies
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.factor import Factor
from nbexplain.solver.roles import role_of
from nbexplain.solver.sheet import Sheet
from nbexplain.solver.workbook import WorkedExercise, WorkedPart


class BrokenConstraint(NamedTuple):
    constraint: str
    feature: str | None = None  # that is to blame, if one is
    newest: tuple[str, ...] = ()  # the features that the part observes, if it updates an earlier one


class _Zeros(NamedTuple):
    """What a part must have. None leaves it open."""

    factor: bool | None  # that rules a class out
    empty_cell: bool | None  # a count of 0, smoothed or not


class _CountedCell(NamedTuple):
    feature: str
    position: int  # of its class
    value: str
    step: Step

    @property
    def is_empty(self) -> bool:
        return fraction(self.step.count if isinstance(self.step, Frequency) else self.step) == 0


class Constraints:
    def __init__(self, original: OriginalProblem) -> None:
        self.original = original
        self.settings = original.settings
        self.sheets = original.worked.sheets
        self.zeros = [self._wanted_zeros(sheet) for sheet in self.sheets]
        self.favoured_classes = {} if "table" in self.settings.fixed else dict(original.favoured_classes)

    def _wanted_zeros(self, sheet: Sheet) -> _Zeros:
        counted = [cell for cell in _cells(sheet) if isinstance(cell.step, Frequency)]
        if self.settings.zeros == "any":
            return _Zeros(factor=None, empty_cell=None)
        if self.settings.zeros == "none":
            return _Zeros(factor=False, empty_cell=False)
        if self.settings.zeros == "some":
            return _Zeros(factor=None, empty_cell=True if counted else None)
        needs_smoothing = any(cell.is_empty for cell in counted) or not self.original.has_parts
        shows_smoothing = counted and sheet.problem.conventions.smooths and needs_smoothing
        return _Zeros(factor=any(map(_rules_out, sheet.factors)), empty_cell=True if shows_smoothing else None)

    def planted_zeros(self, rng: RoundRandom) -> dict[str, list[tuple[int, str]]]:
        """By feature, the cells that an attempt leaves empty. Parts keep the original's, with the classes shuffled.

        A cell that the text speaks of keeps its class.
        """
        classes = range(len(self.original.classes))
        shuffled = dict(zip(classes, rng.sample(classes, len(classes)), strict=True))
        found: dict[str, list[tuple[int, str]]] = {}
        for sheet, wanted in zip(self.sheets, self.zeros, strict=True):
            cells = [cell for cell in _cells(sheet) if isinstance(cell.step, Frequency) or wanted.factor]
            if not (cells and any(wanted)):
                continue
            named = [cell for cell in cells if cell.is_empty and self._is_in_text(cell)]
            empty = [cell for cell in cells if cell.is_empty and self.original.has_parts]
            for cell in empty or named or [rng.choice(cells)]:
                position = cell.position if cell in named else shuffled.get(cell.position, 0)
                found.setdefault(cell.feature, []).append((position, cell.value))
        queried = {(cell.feature, cell.value) for sheet in self.sheets for cell in _cells(sheet)}
        for figure in self.original.text.zeros:
            if figure.kind == "count" and len(figure.labels) == 3 and figure.cell not in queried:
                label, feature, value = figure.labels
                found.setdefault(feature, []).append((self.original.classes.position(label) or 0, value))
        return found

    def _is_in_text(self, cell: _CountedCell) -> bool:
        return self.original.text.is_about_cell(self.original.classes[cell.position], cell.value)

    def of_features(self, worked: WorkedExercise) -> Iterator[BrokenConstraint]:
        cells = [_cells(sheet) for sheet in worked.sheets]
        emptied = {(cell.feature, cell.position) for own in cells for cell in own if cell.is_empty}
        for sheet, old, own, wanted in zip(worked.sheets, self.sheets, cells, self.zeros, strict=True):
            ruling = [factor.feature for factor in sheet.factors if _rules_out(factor)]
            empty = [cell.feature for cell in own if cell.is_empty and isinstance(cell.step, Frequency)]
            for is_wanted, features in [(wanted.factor, ruling), (wanted.empty_cell, empty)]:
                if is_wanted is False:
                    yield from (BrokenConstraint("zeros", feature) for feature in features)
                elif is_wanted and not features:
                    yield BrokenConstraint("zeros")
            if "table" not in self.settings.fixed:
                trivial = (cell for cell in own if _is_trivial(cell) and (cell.feature, cell.position) not in emptied)
                yield from (BrokenConstraint("work", cell.feature) for cell in trivial)
                yield from (
                    BrokenConstraint("work", name)
                    for name in old.problem.query
                    if _size(sheet, name) != _size(old, name)
                )
        for name, favoured_classes in self.favoured_classes.items():
            home = next(at for at, old in enumerate(self.sheets) if old.problem is self.original.homes[name])
            if not all(
                holds(favoured_class, worked.sheets[home].problem.model, name) for favoured_class in favoured_classes
            ):
                yield BrokenConstraint("plausible", name)

    def of_outcomes(self, worked: WorkedExercise) -> Iterator[BrokenConstraint]:
        written = self.original.written
        if list(map(_further_shape, worked.parts)) != list(map(_further_shape, written.parts)):
            yield BrokenConstraint("solvable")
        for sheet, old in zip(worked.sheets, written.sheets, strict=True):
            if not old.factors:
                continue
            if old.problem.model.joint_columns and any(map(_rules_out, sheet.factors)) > any(
                map(_rules_out, old.factors)
            ):
                yield BrokenConstraint("zeros")
            if old.unknowns:
                if (sheet.outcome, bool(sheet.decision)) != (old.outcome, bool(old.decision)):
                    yield BrokenConstraint("solvable")
            elif old.outcome == "partial":
                if sheet.outcome != "partial" or not _is_coherent(sheet):
                    yield BrokenConstraint("solvable")
                elif self.settings.plausible is not False and _shifts(sheet) != _shifts(old):
                    yield BrokenConstraint("plausible")
            elif self.keeps_undefined(old):
                if sheet.outcome != "undefined":
                    yield BrokenConstraint("zeros")
            elif not self._is_clear(sheet):
                yield BrokenConstraint("margin", newest=newest_features(sheet))

    def keeps_undefined(self, old: Sheet) -> bool:
        """That every score is 0 may be the point of a part, which the next one mends."""
        return old.outcome == "undefined" and self.original.has_parts

    def _is_clear(self, sheet: Sheet) -> bool:
        if sheet.outcome != "winner" or any(len(choice.winners) > 1 for choice in sheet.choices.values()):
            return False
        best = sheet.posteriors[sheet.classes.position(sheet.prediction[0]) or 0]
        rivals = (rival for rival in sheet.posteriors if rival is not best)
        return all(compare(best, rival + number(self.settings.margin)) >= 0 for rival in rivals)


def _further_shape(part: WorkedPart) -> object:
    """What a variant keeps of the further questions: as many boundaries, and a prediction for every row or not."""
    asked = [what for what in part.stated.values() if role_of(what).kind]
    if not (asked and part.sheet):
        return None
    has_boundaries = any(role_of(what).kind == "boundaries" for what in asked)
    boundaries = len(list(part.sheet.kind("boundaries").subjects("boundary"))) if has_boundaries else None
    return boundaries, any(note.key == "rows_undefined" for note in part.notes)


def _cells(sheet: Sheet) -> list[_CountedCell]:
    """Those that its query uses, densities aside."""
    return [
        _CountedCell(factor.feature, position, seen.value, step)
        for factor in sheet.factors
        if factor.kind != "gaussian"
        for position, row in enumerate(factor.cells)
        for seen, step in zip(factor.observations, row, strict=True)
    ]


def _rules_out(factor: Factor) -> bool:
    return factor.kind != "gaussian" and any(is_zero(step) for step in factor.likelihoods)


def _is_trivial(cell: _CountedCell) -> bool:
    """A counted factor of 1 is no work."""
    return isinstance(cell.step, Frequency) and fraction(cell.step) == 1 and fraction(cell.step.values) != 1


def _size(sheet: Sheet, feature: str) -> tuple[int, int]:
    """How many factors a feature gives, and how many values it has."""
    factor, known = sheet.factor(feature), sheet.problem.model.knowledge[feature]
    if factor is None:
        return 0, 0
    return len(factor.observations), len(known.values) if isinstance(known, Frequencies) else 0


def _is_coherent(sheet: Sheet) -> bool:
    """The classes that a partial problem leaves out must be able to make up its evidence."""
    rest = sheet.evidence - total(sheet.scores)
    has_density = any(factor.kind == "gaussian" for factor in sheet.factors)
    return sign(rest) > 0 and (has_density or compare(rest, ONE - total(sheet.priors)) <= 0)


def _shifts(sheet: Sheet) -> list[bool]:
    """Whether what is observed makes each class more probable."""
    return [compare(posterior, prior) > 0 for posterior, prior in zip(sheet.posteriors, sheet.priors, strict=True)]
