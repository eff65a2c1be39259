"""The rule tried on rows whose class is known: its predictions, their confusion matrix, and the usual measures."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import product

import numpy as np

from nbexplain.base import limits
from nbexplain.base.errors import Note, listing, require
from nbexplain.exact.closed import rational
from nbexplain.exact.expr import ONE, TWO, ZERO, Expr, Step, number, total
from nbexplain.exact.expr import product as multiplied
from nbexplain.problem.records import Records
from nbexplain.problem.rows import Queries
from nbexplain.solver.choice import Choice
from nbexplain.solver.estimates import given
from nbexplain.solver.leave_one_out import LeaveOneOut
from nbexplain.solver.predict import predict
from nbexplain.solver.question_steps import Mistakes, QuestionSteps, Subject
from nbexplain.solver.sheet import Sheet
from nbexplain.solver.solve import solve

_MOST_CARRIED = 4_000  # rows × classes; in a larger table the counts do not follow a student's labels


class Evaluation(QuestionSteps):
    uses_every_feature = True

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        self._indicators: dict[tuple[int, int], Step] = {}

    @cached_property
    def way(self) -> str:
        assert self.problem.evaluation
        return self.problem.evaluation.way

    @cached_property
    def records(self) -> Records:
        evaluation = self.problem.evaluation
        assert evaluation and evaluation.rows
        bare = replace(self.problem, query={}, evidence=None, loss={}, pool=None, evaluation=None)
        bare = bare.without_identifiers()
        self.notes += (note for note in bare.notes if note.key == "id_left_out")
        return Records.of(bare, evaluation.rows, labelled_only=evaluation.way != "test")

    def subjects(self, role: str) -> Iterable[Subject]:
        place, evaluation = self.place(role), self.problem.evaluation
        require(evaluation and evaluation.rows, place, "question_needs_evaluate")
        require(not self.sheet.model_unknowns, place, "question_needs_numbers")
        require(self.sheet.outcome != "partial", place, "question_needs_classes")
        if role == "predicted":
            return ((str(row + 1),) for row in range(len(self.records)))
        require((self.records.actual >= 0).any(), place, "evaluate_needs_class", target=self.problem.target)
        if role == "confusion":
            return product(self.records.classes, self.model.classes)
        return [()] if role == "accuracy" else [(label,) for label in self.model.classes]

    # Row by row

    @cached_property
    def _queries(self) -> Queries:
        return Queries(self.records.problem, self.records.table).checked()

    @cached_property
    def _left_out(self) -> LeaveOneOut:
        return LeaveOneOut(self.records, self._queries)

    def sheet_of(self, row: int) -> Sheet:
        """The whole working of one row."""
        return self._left_out.sheet(row) if self.way == "leave-one-out" else solve(self._queries[row])

    @cached_property
    def predicted(self) -> np.ndarray:
        """Each row's class, or −1 where every score is 0."""
        if self.way == "leave-one-out":
            winners, tied = self._left_out.winners()
        else:
            found = predict(self._queries)
            winners, tied = found.winners, found.tied
        for key, rows in [("rows_tied", tied), ("rows_undefined", winners < 0)]:
            if rows.any():
                self.notes.append(Note(key, count=int(rows.sum()), rows=listing(np.flatnonzero(rows) + 1)))
        return winners

    def _indicator(self, row: int, position: int) -> Step:
        """1 if the row is predicted as that class, and otherwise 0."""
        if (row, position) not in self._indicators:
            step = given("indicator", int(self.predicted[row] == position), str(row + 1), self.model.classes[position])
            self._indicators[row, position] = self.problem.shared(step, self.identity)
        return self._indicators[row, position]

    @cached_property
    def identity(self) -> str:
        """Parts that try the same rule on the same rows share their predictions."""
        evaluation = self.problem.evaluation
        assert evaluation and evaluation.rows
        table = evaluation.rows.table
        rows = [[column.cell(row) for row in range(len(table))] for column in table.columns.values()]
        return repr((self.way, id(self.model), self.problem.conventions, list(map(id, self.sheet.priors)), rows))

    @cached_property
    def _carries(self) -> bool:
        return len(self.records) <= limits.ASKED and len(self.records) * len(self.model.classes) <= _MOST_CARRIED

    def _label(self, row: int) -> Choice:
        classes, winner = self.model.classes, self.predicted[row]
        indicators = {label: self._indicator(row, at) for at, label in enumerate(classes) if self._carries}
        return Choice(
            "predicted",
            classes,
            [classes[winner]] if winner >= 0 else [],
            [[]],
            subject=(str(row + 1),),
            indicators=indicators,
            may_be_none=bool((self.predicted < 0).any()),
        )

    # The counts and the measures

    def work(self, role: str, subject: Subject) -> Step | Choice:
        if role == "predicted":
            return self._label(int(subject[0]) - 1)
        if role == "confusion":
            return self._count(subject)
        if role == "accuracy":
            rows = given("rows", self.records.weighed(self.records.actual >= 0))
            require(rational(rows), self.place(role), "no_rows")
            right = total(self.step("confusion", label, label) for label in self.model.classes)
            return self.derived(role, subject, right / rows)
        if role == "f1":
            return self._f1(subject[0])
        among = self._predicted_as(subject[0]) if role == "precision" else self._truly(subject[0])
        require(rational(among), self.place(role, *subject), f"{role}_undefined", label=subject[0])
        return self.derived(role, subject, self.step("confusion", *subject, *subject) / among)

    def rows_of(self, actual: str, predicted: str | None) -> np.ndarray:
        """A truth value for each row. None stands for no prediction."""
        position = -1 if predicted is None else self.position(predicted)
        return (self.records.actual == self.records.classes.position(actual)) & (self.predicted == position)

    def _count(self, subject: Subject) -> Step:
        records, position = self.records, self.position(subject[1])
        count = formula = number(records.weighed(self.rows_of(*subject)))
        if self._carries:
            members = np.flatnonzero(records.actual == records.classes.position(subject[0])).tolist()
            terms = ([self._indicator(row, position), *self._weight(row)] for row in members)
            formula = total(map(multiplied, terms))
        return self.derived("confusion", subject, formula, shown=count)

    def _weight(self, row: int) -> list[Expr]:
        return [] if self.records.weights is None else [number(self.records.weight(row))]

    def _predicted_as(self, label: str) -> Expr:
        actual = sorted(self.records.classes, key=lambda other: other != label)
        return total(self.step("confusion", other, label) for other in actual)

    def _truly(self, label: str) -> Expr:
        predicted = sorted(self.model.classes, key=lambda other: other != label)
        counts: list[Expr] = [self.step("confusion", label, other) for other in predicted]
        undefined = self.records.weighed(self.rows_of(label, None))
        return total([*counts, number(undefined)] if undefined else counts)

    def _f1(self, label: str) -> Step:
        hits, both = self.step("confusion", label, label), self._predicted_as(label) + self._truly(label)
        require(rational(both), self.place("f1", label), "recall_undefined", label=label)
        if not rational(hits):
            return self.derived("f1", (label,), TWO * hits / both)
        precision, recall = self.step("precision", label), self.step("recall", label)
        formula = multiplied([TWO, precision, recall]) / (precision + recall)
        return self.derived("f1", (label,), formula, others=[TWO * hits / both])

    def mistakes(self, step: Step) -> Mistakes:
        if step.role == "accuracy":
            return {"error-for-accuracy": {0: ONE - step.formula}}
        if step.role == "confusion":
            actual, predicted = step.subject
            is_mirrored = actual != predicted and actual in self.model.classes
            return (
                {"confusion-transposed": {0: self.step("confusion", predicted, actual).formula}} if is_mirrored else {}
            )
        label = step.subject[0]
        hits = self.step("confusion", label, label)
        precision, recall = hits / self._predicted_as(label), hits / self._truly(label)
        if step.role == "f1":
            worked = step.inputs if rational(hits) else (ZERO, ZERO)
            return {"arithmetic-mean": {0: total(worked) / TWO}}
        return {"precision-for-recall": {0: recall if step.role == "precision" else precision}}


KIND = Evaluation
