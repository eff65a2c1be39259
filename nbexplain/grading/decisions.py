"""Which answer, or which row of the responses, each decision in review.csv is about.

A decision that has an `item` is about what that item records, and nothing else. A row that the lecturer has added, or
whose student or step they have changed, is about what it names, in the exam that the folder held when they
wrote it. It gets a whole item when it is first applied.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from nbexplain.grading.item_ids import ItemId, exam_item, exam_of_item
from nbexplain.grading.responses import Response
from nbexplain.grading.review import Decision, in_every_language
from nbexplain.grading.spreadsheet_changes import is_respelling
from nbexplain.stored.review_ids import OldIds, is_old_id
from nbexplain.tables.labels import fold

ADDED = "added"  # the reason of an item that only the lecturer's decision brings into review


class DecisionTarget(NamedTuple):
    """An answer has a step, and a whole row has a reason."""

    row: int  # of the responses, counted from 0
    step: str = ""
    reason: str = ""


class Decisions:
    def __init__(
        self, decisions: list[Decision], responses: list[Response], numbers: Mapping[str, str], exam: str
    ) -> None:
        """`numbers` has the number that the paper prints for each step, and `exam` is the exam's digest."""
        self._responses = responses
        self._steps = {fold(number): step for step, number in numbers.items()}
        self._steps |= {fold(step): step for step in [*numbers, *responses[0].answers]}
        self._all: list[Decision] = []
        self._applied: set[Decision] = set()
        self._by_subject: dict[str, list[tuple[ItemId, Decision]]] = defaultdict(list)
        self._by_target: dict[DecisionTarget, list[Decision]] = defaultdict(list)
        self._by_name: list[Decision] = []  # those that are yet to get a target
        unchanged = [decision for decision in decisions if _names_its_item(decision)]
        copies = Counter(decision["item"] for decision in unchanged)
        for decision in decisions:
            item = ItemId.read(decision["item"])
            # Of several rows with one item, one that says 123 for 00123 may be a copy for student 123.
            if item and _names_its_item(decision, exactly=copies[decision["item"]] > 1):
                decision = replace(decision, cells=decision.cells | {"student": item.student, "step": item.step})
                self._by_subject[item.subject].append((item, decision))
            elif is_old_id(decision["item"]):
                self._by_name.append(decision)
            elif item or not decision["item"] or exam_of_item(decision["item"]):
                written_for = decision.exam or exam
                decision = replace(decision, cells=decision.cells | {"item": exam_item(written_for)})
                if written_for == exam:
                    self._by_name.append(decision)
            self._all.append(decision)
        has_old_ids = any(is_old_id(decision["item"]) for decision in decisions)
        self._old_targets = _old_targets(responses) if has_old_ids else {}

    def __bool__(self) -> bool:
        return bool(self._all)

    @property
    def not_applied(self) -> list[Decision]:
        return [decision for decision in self._all if decision not in self._applied]

    def find_students(self, names: Sequence[str], dropped: Container[int] = (), *, names_are_final: bool) -> None:
        """Give a target to each decision that goes by its student's name. `names` has that of each row.

        A decision may itself name a row, so this is called both before and after the rows get those names.
        """
        students, waiting = _Students(names, self._responses, dropped), []
        for decision in self._by_name:
            targets = self._targets(decision, students, names_are_final=names_are_final)
            for target in targets:
                self._by_target[target].append(decision)
            if not targets:
                waiting.append(decision)
        self._by_name = waiting

    def take(self, target: DecisionTarget, item: ItemId) -> Decision | None:
        """The decision about an answer or a row, which then counts as applied."""
        likeness = {decision: item.likeness(saved) for saved, decision in self._by_subject.get(item.subject, ())}
        best = max(likeness.values(), default=0)
        rivals = [decision for decision in likeness if likeness[decision] == best > 0]
        rivals += self._by_target.get(target, ())
        # An earlier run may have set one of them aside in favour of the other.
        rivals = [rival for rival in rivals if rival["reason"] not in in_every_language("review.orphan")] or rivals
        for rival in rivals:
            if rival.written != rivals[0].written:
                raise rival.fault("decided_twice")
        self._applied.update(rivals)
        return rivals[0] if rivals else None

    def _targets(self, decision: Decision, students: "_Students", *, names_are_final: bool) -> list[DecisionTarget]:
        if is_old_id(decision["item"]):
            targets = self._old_targets.get(decision["item"], [])
            named = [
                target
                for target in targets
                if students.fits(decision["student"], target.row) and is_respelling(decision["step"], target.step)
            ]
            if named or not targets or not names_are_final:
                return named
        if decision["step"] and not names_are_final:
            return []
        rows, step = students.called(decision["student"]), self._step(decision["step"])
        if len(rows) > 1 and names_are_final:
            raise decision.fault("several_rows", name=decision["student"])
        return [DecisionTarget(rows[0], step, "" if step else ADDED)] if len(rows) == 1 else []

    def _step(self, cell: str) -> str:
        return self._steps.get(fold(cell), cell)


def _names_its_item(decision: Decision, *, exactly: bool = False) -> bool:
    """Whether its student and step are still those that its item records, or a spreadsheet's spelling of them."""
    item = ItemId.read(decision["item"])
    if item is None or not is_respelling(decision["step"], item.step):
        return False
    return decision["student"] == item.student if exactly else is_respelling(decision["student"], item.student)


def _old_targets(responses: list[Response]) -> dict[str, list[DecisionTarget]]:
    targets: dict[str, list[DecisionTarget]] = defaultdict(list)
    old_ids = OldIds()
    for row, response in enumerate(responses):
        for old_id, step, reason in old_ids.of_row(
            response.student, response.contacts.get("name", ""), response.answers
        ):
            targets[old_id].append(DecisionTarget(row, step, reason))
    return targets


class _Students:
    """The rows of the responses, by what a lecturer may call them."""

    def __init__(self, names: Sequence[str], responses: list[Response], dropped: Container[int]) -> None:
        self._names = names
        self._dropped = dropped
        self._responses = responses
        self._rows_by_name: dict[str, list[int]] = defaultdict(list)
        for row, name in enumerate(names):
            self._rows_by_name[fold(name)].append(row)

    def called(self, cell: str) -> list[int]:
        """The rows that a cell names. A dropped row counts only if there is no other."""
        if not cell:
            return []
        rows = self._rows_by_name.get(fold(cell)) or [row for row in range(len(self._names)) if self._is(cell, row)]
        return [row for row in rows if row not in self._dropped] or rows

    def fits(self, cell: str, row: int) -> bool:
        """Whether the cell may have been written for the row. An unnamed row is called by its line, which may move."""
        return self._is(cell, row) or (cell.startswith("(") and not self._responses[row].student)

    def _is(self, cell: str, row: int) -> bool:
        response = self._responses[row]
        names = (self._names[row], response.student, *response.contacts.values())
        return any(is_respelling(cell, name) for name in names)
