"""A whole class marked, with the lecturer's decisions applied and the doubtful cases set aside."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

from sympy import Rational

from nbexplain.base.errors import listing
from nbexplain.grading.copying import VariantKeys
from nbexplain.grading.decisions import ADDED, Decisions, DecisionTarget
from nbexplain.grading.item_ids import ItemId
from nbexplain.grading.overruling import overruled
from nbexplain.grading.response_ids import ItemIds
from nbexplain.grading.responses import Response, Responses
from nbexplain.grading.review import Decision, ReviewItem
from nbexplain.grading.shared_decisions import ABOUT_THE_TEXT, ReviewedAnswer, SharedDecisions
from nbexplain.grading.spreadsheet_changes import is_rounded
from nbexplain.grading.variant_markers import MIXED, VariantMarkers
from nbexplain.marking.mark import Mark, totals
from nbexplain.tables.labels import fold

_DAY_NUMBERS = range(36_526, 55_000)  # the years 2000 to 2050, as a spreadsheet counts days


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
        """For a person to read."""
        name = self.contacts.get("name")
        return f"{name} ({self.student})" if name and fold(name) != fold(self.student) else self.student

    @cached_property
    def totals(self) -> tuple[Rational, Rational]:
        return totals(self.marks.values())


@dataclass(frozen=True)
class Gradebook:
    scripts: list[MarkedScript]
    names: list[str]  # of the steps that count
    subtotals: dict[str, list[str]]  # the names under each problem and part
    unused_columns: list[str]
    items: list[ReviewItem]
    not_applied: list[Decision]  # those about another exam, variant or text, or about no student of this class
    exam: str  # a digest of it
    skipped: tuple[str, ...] = ()  # the numbers of the questions that this class was not put


def grade_class(
    responses: Responses, markers: VariantMarkers, decisions: list[Decision], advance: Callable[[], None]
) -> Gradebook:
    cohort = _GradingContext(responses, markers, decisions)
    rows = [_ResponseGrader(position, response, cohort) for position, response in enumerate(responses.rows)]
    cohort.decisions.find_students([row.student for row in rows], names_are_final=False)
    for row in rows:
        row.settle_name()
    dropped = {row.position for row in rows if any(item.drops_row for item in row.items)}
    cohort.decisions.find_students([row.student for row in rows], dropped, names_are_final=True)
    for row in rows:
        row.mark()
        advance()
    scripts = [row.script() for row in rows]  # once every decision is known, since one may serve several rows
    scheme = markers.first.scheme
    return Gradebook(
        [script for script in scripts if not any(item.drops_row for item in script.items)],
        names=scheme.asked or responses.names,
        subtotals=scheme.subtotals,
        unused_columns=responses.unused,
        items=[item for script in scripts for item in script.items],
        not_applied=cohort.decisions.not_applied,
        exam=cohort.subjects.exam,
        skipped=tuple(number for name, number in scheme.numbers.items() if name in scheme.skipped),
    )


class _GradingContext:
    """What the rows of one class share."""

    def __init__(self, responses: Responses, markers: VariantMarkers, decisions: list[Decision]) -> None:
        self.markers = markers
        self.subjects = ItemIds(responses.rows, markers)
        self.decisions = Decisions(decisions, responses.rows, markers.first.scheme.numbers, self.subjects.exam)
        self.keys = VariantKeys(markers)
        self.rows_of = Counter(fold(response.student) for response in responses.rows)
        self.given_names: set[str] = set()  # under read_as, folded
        self.shared_decisions = SharedDecisions()


class _ResponseGrader:
    """One response on its way to a script. Each doubt becomes an item to review, which may bring a decision."""

    def __init__(self, position: int, response: Response, cohort: _GradingContext) -> None:
        self.position, self.response, self.cohort = position, response, cohort
        self.student = response.student or f"({response.place})"
        self.items: list[ReviewItem] = []
        self.added: Decision | None = None  # about the whole row, which the lecturer added unasked
        self.variant: str | None = None
        self.marks: dict[str, Mark] = {}
        self.decided: dict[str, Decision] = {}  # by step, as are the next two
        self.doubts: dict[str, str | None] = {}
        self.cases: dict[str, ReviewedAnswer] = {}

    def settle_name(self) -> None:
        response = self.response
        self._take_added()
        if self.added and self.added["read_as"] and not self._added_variant():
            self._rename(self.added)
        elif not response.student:
            self._rename(self._flag("unnamed", place=response.place))
        elif response.has_rounded_id:
            self._rename(self._flag("rounded_id", place=response.place))
        elif (count := self.cohort.rows_of[fold(self.student)]) > 1:
            self._rename(self._flag("repeated", place=response.place, count=count))

    def mark(self) -> None:
        self._take_added()
        self.variant, self.marks = self._marked()
        if self.variant is None:
            return
        marker, decisions = self.cohort.markers[self.variant], self.cohort.decisions
        for name, mark in self.marks.items():
            if decisions and (decision := decisions.take(DecisionTarget(self.position, name), self._answer_id(name))):
                self.decided[name] = decision
            self.doubts[name] = self._doubt(mark)
            if self.doubts[name] in ABOUT_THE_TEXT:
                self.cases[name] = ReviewedAnswer.of(mark, self.variant, self.marks, marker)
                self.cohort.shared_decisions.add(self.cases[name], self.decided.get(name))

    def script(self) -> MarkedScript:
        marks = {} if self.variant is None else self._reviewed(self.variant)
        comments = {name: decision["comment"] for name, decision in self.decided.items() if decision["comment"]}
        return MarkedScript(self.student, self.variant, marks, self.items, self.response.contacts, comments)

    def _take_added(self) -> None:
        if self.cohort.decisions and not self.added:
            item = self._row_item(ADDED, "", {})
            if item.decision:
                self.added = item.decision
                self.items.append(item)

    def _added_variant(self) -> str | None:
        markers = self.cohort.markers
        return markers.id_of(self.added["read_as"]) if self.added and markers.is_exam else None

    def _flag(self, reason: str, typed: str = "", **details: object) -> Decision | None:
        """Send the whole row to review, unless the lecturer has added a row that keeps it or drops it."""
        item = self._row_item(reason, typed, details)
        if not item.decision and self.added and self.added.ruling:
            return None
        self.items.append(item)
        return item.decision

    def _row_item(self, reason: str, typed: str, details: dict[str, object]) -> ReviewItem:
        item_id = self.cohort.subjects.of_row(self.position, self.student, reason)
        decision = self.cohort.decisions.take(DecisionTarget(self.position, reason=reason), item_id)
        if decision and decision.ruling not in ("", "keep", "drop"):
            raise decision.fault("row_decision")
        return ReviewItem(item_id, typed, reason, details, decision)

    def _rename(self, decision: Decision | None) -> None:
        if not decision or (name := decision["read_as"]) in ("", self.student):
            return
        if is_rounded(name):
            raise decision.fault("rounded_name", name=name)
        if self.cohort.rows_of[fold(name)] or fold(name) in self.cohort.given_names:
            raise decision.fault("name_taken", name=name)
        self.cohort.given_names.add(fold(name))
        self.student = name

    def _marked(self) -> tuple[str | None, dict[str, Mark]]:
        markers, response = self.cohort.markers, self.response
        if response.is_unfinished:
            decision = self._flag("unfinished", place=response.place) or self.added
            if not (decision and decision.ruling == "keep"):
                return None, {}
        variant = self._added_variant() or markers.id_of(response.variant)
        if variant is None and (variant := self._meant_variant("variant")) is None:
            return None, {}
        marks = markers[variant].mark(response.answers)
        if len(markers) > 1 and MIXED not in variant and (other := self.cohort.keys.followed(variant, marks)):
            meant = self._meant_variant("other_variant", variant=other[0], steps=listing(other[1]))
            if meant not in (None, variant):
                variant, marks = meant, markers[meant].mark(response.answers)
        if not response.is_unfinished and all(mark.verdict == "blank" for mark in marks.values()):
            self._flag("all_blank")
        return variant, marks

    def _meant_variant(self, reason: str, **details: object) -> str | None:
        markers, decision = self.cohort.markers, self._flag(reason, self.response.variant, **details)
        if not decision or not (meant := decision["read_as"]):
            return None
        if (variant := markers.id_of(meant)) is None:
            raise decision.fault("not_a_variant", typed=meant, known=listing(markers))
        return variant

    def _reviewed(self, variant: str) -> dict[str, Mark]:
        """What the lecturer has read anew is marked again, so that it carries; then their verdicts go on top."""
        marker, answers, marks = self.cohort.markers[variant], self.response.answers, self.marks
        shared_decisions = self.cohort.shared_decisions
        direct = {name: decision for name, decision in self.decided.items() if decision.settles}
        shared = {
            name: decision
            for name, case in self.cases.items()
            if name not in direct and (decision := shared_decisions.settling(case))
        }
        settled, doubts = direct | shared, dict(self.doubts)
        if meant := {name: decision["read_as"] for name, decision in settled.items() if decision["read_as"]}:
            marks = marker.mark(answers | meant)
            for name, mark in marks.items():
                if name in meant and mark.verdict == "unreadable":
                    raise settled[name].fault("read_as_unreadable", typed=meant[name])
                if name not in self.cases and name not in meant:
                    doubts[name] = self._doubt(mark)
            marks |= {name: replace(marks[name], typed=answers.get(name, ""), read_as=meant[name]) for name in meant}
        for name in (name for name in marks if doubts[name] or name in self.decided):
            item = ReviewItem(
                self._answer_id(name),
                answers.get(name, ""),
                doubts[name] or ADDED,
                decision=self.decided.get(name),
                variant=variant,
                precedent=shared.get(name),
                alike=shared_decisions.alike(self.cases[name]) if name in self.cases else 0,
            )
            self.items.append(item)
        ruled = {name: decision for name, decision in settled.items() if decision["decision"]}
        return marks | {name: overruled(marks[name], decision, marker) for name, decision in ruled.items()}

    def _answer_id(self, step: str) -> ItemId:
        assert self.variant is not None
        return self.cohort.subjects.of_answer(self.position, self.student, self.variant, step)

    def _doubt(self, mark: Mark) -> str | None:
        """The reason to review an answer, if there is one."""
        if mark.name in self.response.maybe_cut and mark.verdict != "correct":
            is_open_question = self.cohort.markers.first.askable(mark.name).what is None
            return "open_cut" if is_open_question else "cut"
        if mark.needs_review:
            return mark.cause or mark.verdict
        if mark.verdict == "wrong" and _is_day_number(mark.typed):
            return "date"
        return None


def _is_day_number(typed: str) -> bool:
    return len(typed) == 5 and typed.isdecimal() and int(typed) in _DAY_NUMBERS
