"""A whole class marked, with the lecturer's decisions applied and the doubtful cases sent to review."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

from sympy import Rational

from nbexplain.base.errors import join_names
from nbexplain.grading.copying import VariantKeys
from nbexplain.grading.reading.responses import Response, Responses
from nbexplain.grading.reviewing.decisions import ADDED, ROW_RULINGS, Decision, ReviewItem
from nbexplain.grading.reviewing.item_ids import ItemId, ResponseIds
from nbexplain.grading.reviewing.lookup import DecisionLookup, DecisionTarget
from nbexplain.grading.reviewing.sharing import SHAREABLE_REASONS, ReviewedAnswer, SharedDecisions
from nbexplain.grading.spreadsheet_changes import is_day_number, is_rounded
from nbexplain.grading.variant_markers import MIXED, VariantMarkers
from nbexplain.marking.mark import Mark, totals
from nbexplain.tables.labels import fold


@dataclass(frozen=True, eq=False)
class MarkedScript:
    """One row of the responses, marked."""

    student: str
    variant: str | None  # None if the row is not marked: its variant is unknown, or its attempt is unfinished
    marks: dict[str, Mark]
    items: list[ReviewItem]
    contacts: dict[str, str] = field(default_factory=dict)  # `name` and `email`, where `student` is something else
    comments: dict[str, str] = field(default_factory=dict)  # the lecturer's, by step

    @property
    def name(self) -> str:
        """The student, for a person to read: "Ana Gil (20261001)"."""
        name = self.contacts.get("name")
        return f"{name} ({self.student})" if name and fold(name) != fold(self.student) else self.student

    @cached_property
    def totals(self) -> tuple[Rational, Rational]:
        """The points, and what they are out of."""
        return totals(self.marks.values())


@dataclass(frozen=True)
class Gradebook:
    """Every script of a class, and what is in review."""

    scripts: list[MarkedScript]  # without the rows that the lecturer has dropped
    names: list[str]  # of the steps that count
    subtotals: dict[str, list[str]]  # the names under each problem and part
    unused_columns: list[str]
    items: list[ReviewItem]  # those of dropped rows too
    not_applied: list[Decision]  # those about another exam, variant or text, or about no student of this class
    exam: str  # its digest
    skipped: tuple[str, ...]  # the numbers of the questions that this class was not asked


def grade_class(
    responses: Responses, markers: VariantMarkers, decisions: list[Decision], advance: Callable[[], None]
) -> Gradebook:
    """Each stage is done for every row before the next begins. `advance` is called once for each row."""
    context = _GradingContext(responses, markers, decisions)
    rows = [_RowGrader(position, response, context) for position, response in enumerate(responses.rows)]

    # 1. Who is each row? A decision may rename a row, and another may then go by the new name.
    context.decisions.find_students([row.student for row in rows], names_are_final=False)
    for row in rows:
        row.settle_name()
    dropped = {row.position for row in rows if any(item.drops_row for item in row.items)}
    context.decisions.find_students([row.student for row in rows], dropped, names_are_final=True)

    # 2. Mark each row, and find the decisions about its answers.
    for row in rows:
        row.mark()
        advance()

    # 3. Apply the decisions, now that all are known, since one may settle several rows.
    scripts = [row.decided_script() for row in rows]
    scheme = markers.first.scheme
    return Gradebook(
        [script for script in scripts if not any(item.drops_row for item in script.items)],
        names=scheme.asked or responses.names,
        subtotals=scheme.subtotals,
        unused_columns=responses.unused,
        items=[item for script in scripts for item in script.items],
        not_applied=context.decisions.not_applied,
        exam=context.ids.exam,
        skipped=tuple(number for name, number in scheme.numbers.items() if name in scheme.skipped),
    )


class _GradingContext:
    """What the rows of one class share."""

    def __init__(self, responses: Responses, markers: VariantMarkers, decisions: list[Decision]) -> None:
        self.markers = markers
        self.ids = ResponseIds(responses.rows, markers)
        self.decisions = DecisionLookup(decisions, responses.rows, markers.first.scheme.numbers, self.ids.exam)
        self.shared_decisions = SharedDecisions()
        self.variant_keys = VariantKeys(markers)
        self.rows_with_name = Counter(fold(response.student) for response in responses.rows)
        self.new_names: set[str] = set()  # those given under read_as, folded


class _RowGrader:
    """Takes one row of the responses through the stages. Each doubt becomes an item, which may have a decision."""

    def __init__(self, position: int, response: Response, context: _GradingContext) -> None:
        self.position = position
        self.response = response
        self.context = context
        self.student = response.student or f"({response.place})"
        self.variant: str | None = None
        self.marks: dict[str, Mark] = {}
        self.items: list[ReviewItem] = []
        self.added_decision: Decision | None = None  # about the whole row, which the lecturer added unasked
        # By step:
        self.decisions: dict[str, Decision] = {}
        self.reasons: dict[str, str | None] = {}  # for review
        self.shareable: dict[str, ReviewedAnswer] = {}

    # The stages

    def settle_name(self) -> None:
        response, namesakes = self.response, self.context.rows_with_name[fold(self.student)]
        self._find_added_decision()
        if self.added_decision and self.added_decision["read_as"] and not self._added_variant():
            self._rename(self.added_decision)
        elif not response.student:
            self._rename(self._review_row("unnamed", place=response.place))
        elif response.has_rounded_id:
            self._rename(self._review_row("rounded_id", place=response.place))
        elif namesakes > 1:
            self._rename(self._review_row("repeated", place=response.place, count=namesakes))

    def mark(self) -> None:
        self._find_added_decision()  # which may go by the row's new name
        variant = self._stated_variant() if self._is_finished_or_kept() else None
        if variant is None:
            return
        self.variant, self.marks = self._mark_against(variant)
        if not self.response.is_unfinished and all(mark.verdict == "blank" for mark in self.marks.values()):
            self._review_row("all_blank")
        for mark in self.marks.values():
            self._find_decision(mark, self.variant)

    def decided_script(self) -> MarkedScript:
        marks = {} if self.variant is None else self._decided_marks(self.variant)
        comments = {name: decision["comment"] for name, decision in self.decisions.items() if decision["comment"]}
        return MarkedScript(self.student, self.variant, marks, self.items, self.response.contacts, comments)

    # The whole row

    def _find_added_decision(self) -> None:
        if self.context.decisions and not self.added_decision:
            item = self._row_item(ADDED, "", {})
            if item.decision:
                self.added_decision = item.decision
                self.items.append(item)

    def _review_row(self, reason: str, typed: str = "", **details: object) -> Decision | None:
        """Send the whole row to review, unless the lecturer has added a row that keeps it or drops it."""
        item = self._row_item(reason, typed, details)
        if not item.decision and self.added_decision and self.added_decision.ruling:
            return None
        self.items.append(item)
        return item.decision

    def _row_item(self, reason: str, typed: str, details: dict[str, object]) -> ReviewItem:
        item_id = self.context.ids.of_row(self.position, self.student, reason)
        decision = self.context.decisions.take(DecisionTarget(self.position, reason=reason), item_id)
        if decision and decision.ruling not in ("", *ROW_RULINGS):
            raise decision.fault("row_decision")
        return ReviewItem(item_id, typed, reason, details, decision)

    def _rename(self, decision: Decision | None) -> None:
        if not decision or (name := decision["read_as"]) in ("", self.student):
            return
        if is_rounded(name):
            raise decision.fault("rounded_name", name=name)
        if self.context.rows_with_name[fold(name)] or fold(name) in self.context.new_names:
            raise decision.fault("name_taken", name=name)
        self.context.new_names.add(fold(name))
        self.student = name

    def _is_finished_or_kept(self) -> bool:
        if not self.response.is_unfinished:
            return True
        decision = self._review_row("unfinished", place=self.response.place) or self.added_decision
        return decision is not None and decision.ruling == "keep"

    def _stated_variant(self) -> str | None:
        """The variant that the lecturer or the row states. If it is unknown, the row goes to review."""
        variant = self._added_variant() or self.context.markers.id_of(self.response.variant)
        return self._review_variant("variant") if variant is None else variant

    def _added_variant(self) -> str | None:
        markers = self.context.markers
        return markers.id_of(self.added_decision["read_as"]) if self.added_decision and markers.is_exam else None

    def _review_variant(self, reason: str, **details: object) -> str | None:
        """Send the row's variant to review, and return the one that the lecturer has read it as."""
        markers, decision = self.context.markers, self._review_row(reason, self.response.variant, **details)
        if not decision or not decision["read_as"]:
            return None
        if (variant := markers.id_of(decision["read_as"])) is None:
            raise decision.fault("not_a_variant", typed=decision["read_as"], known=join_names(markers))
        return variant

    def _mark_against(self, variant: str) -> tuple[str, dict[str, Mark]]:
        """The variant and the marks. A script that is like another variant's key goes to review, and may be moved."""
        markers, answers = self.context.markers, self.response.answers
        marks = markers[variant].mark(answers)
        if len(markers) > 1 and MIXED not in variant and (other := self.context.variant_keys.other_key(variant, marks)):
            decided = self._review_variant("other_variant", variant=other.variant, steps=join_names(other.steps))
            if decided not in (None, variant):
                return decided, markers[decided].mark(answers)
        return variant, marks

    # Its answers

    def _find_decision(self, mark: Mark, variant: str) -> None:
        """Note why an answer is in review and what was decided about it, for this row and for the others."""
        name, context = mark.name, self.context
        if context.decisions:
            decision = context.decisions.take(DecisionTarget(self.position, name), self._answer_id(name, variant))
            self.decisions |= {name: decision} if decision else {}
        self.reasons[name] = self._reason_to_review(mark)
        if self.reasons[name] in SHAREABLE_REASONS:
            self.shareable[name] = ReviewedAnswer.of(mark, variant, self.marks, context.markers[variant])
            context.shared_decisions.add(self.shareable[name], self.decisions.get(name))

    def _decided_marks(self, variant: str) -> dict[str, Mark]:
        """What the lecturer has read anew is marked again, so that it carries; then their verdicts go on top."""
        direct = {name: decision for name, decision in self.decisions.items() if decision.settles}
        shared = {}
        for name, answer in self.shareable.items():
            if name not in direct and (decision := self.context.shared_decisions.decision_for(answer)):
                shared[name] = decision
        settled = direct | shared
        readings = {name: decision for name, decision in settled.items() if decision["read_as"]}
        marks = self._mark_as_read(variant, readings) if readings else dict(self.marks)
        for name in marks:
            if self.reasons[name] or name in self.decisions:
                self.items.append(self._answer_item(name, variant, shared.get(name)))
        for name, decision in settled.items():
            if decision["decision"]:
                marks[name] = decision.overrule(marks[name], self.context.markers[variant])
        return marks

    def _mark_as_read(self, variant: str, readings: dict[str, Decision]) -> dict[str, Mark]:
        """Mark the script again with each `read_as`, which may also bring other answers into review or out of it."""
        answers = self.response.answers
        meant = {name: decision["read_as"] for name, decision in readings.items()}
        marks = self.context.markers[variant].mark(answers | meant)
        for name, mark in marks.items():
            if name in meant:
                if mark.verdict == "unreadable":
                    raise readings[name].fault("read_as_unreadable", typed=meant[name])
                marks[name] = replace(mark, typed=answers.get(name, ""), read_as=meant[name])
            elif name not in self.shareable:
                self.reasons[name] = self._reason_to_review(mark)
        return marks

    def _answer_item(self, name: str, variant: str, shared: Decision | None) -> ReviewItem:
        return ReviewItem(
            self._answer_id(name, variant),
            self.response.answers.get(name, ""),
            self.reasons[name] or ADDED,
            decision=self.decisions.get(name),
            variant=variant,
            shared_decision=shared,
            others_with_same_text=self.context.shared_decisions.count_others(self.shareable[name])
            if name in self.shareable
            else 0,
        )

    def _answer_id(self, name: str, variant: str) -> ItemId:
        return self.context.ids.of_answer(self.position, self.student, variant, name)

    def _reason_to_review(self, mark: Mark) -> str | None:
        if mark.name in self.response.maybe_cut and mark.verdict != "correct":
            is_open_question = self.context.markers.first.askable(mark.name).answer is None
            return "open_cut" if is_open_question else "cut"
        if mark.needs_review:
            return mark.cause or mark.verdict
        return "date" if mark.verdict == "wrong" and is_day_number(mark.typed) else None
